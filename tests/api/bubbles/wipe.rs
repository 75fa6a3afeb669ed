use super::*;

#[test]
fn a_fast_swipe_on_the_screen_clears_exactly_its_stripe() {
    let transform =
        Mat4::from_translation(vec3(7.0, 0.0, 0.0)) * Mat4::from_scale(Vec3::splat(2.0));
    let [on_gpu, on_cpu] = on_both_paths(&square(), &BubbleSettings::new(20_000)).map(|mut pet| {
        let mut canvas = Canvas::new(&pet.gpu, [200; 2]);
        canvas.prepare(
            &canvas.input(Camera::look_at([7.0, 0.0, 3.0], [7.0, 0.0, 0.0], 2.0, 1.0)),
            |_, _| Ok(()),
        );
        pet.bubbles.set_transform(transform.to_cols_array_2d()).unwrap();
        // Both samples miss the mesh.
        pet.wipe(Swipe::on_screen(&canvas.view, [0.0, 100.0], [200.0, 100.0], 0.06).unwrap());
        let radii = pet.radii_after(1.0);
        for (anchor, radius) in
            pet.anchors().into_iter().zip(&radii).filter(|(anchor, _)| anchor.x.abs() < 0.97)
        {
            assert!(
                (*radius == 0.0) == (anchor.y.abs() < 0.03) || (anchor.y.abs() - 0.03).abs() < 1e-5,
                "{anchor}"
            );
        }
        assert_near(pet.progress().clean, 0.03, 0.003);
        radii
    });
    assert!(on_gpu == on_cpu);
}

#[test]
fn a_swipe_spares_the_far_side_of_a_thin_leg_and_what_is_behind() {
    let corners = [0.01, -0.01, -1.0]
        .map(|z| square().positions().iter().map(|&[x, y, _]| [x, y, z]).collect::<Vec<_>>());
    let triangles = vec![[0, 1, 2], [0, 2, 3], [4, 6, 5], [4, 7, 6], [8, 9, 10], [8, 10, 11]];
    for mut pet in
        on_both_paths(&Mesh::new(corners.concat(), triangles).unwrap(), &BubbleSettings::new(3000))
    {
        pet.wipe(Swipe::new(down(-2.0, 0.0), down(2.0, 0.0), 0.5));
        for (anchor, radius) in pet
            .anchors()
            .into_iter()
            .zip(pet.radii_after(1.0))
            .filter(|(anchor, _)| anchor.y.abs() < 0.45)
        {
            assert_eq!(radius == 0.0, anchor.z > 0.0, "{anchor}");
        }
    }
}

#[test]
fn bubbles_leave_and_regrow_alike_at_any_frame_rate() {
    for pops in [false, true] {
        let style = BubbleStyle::default()
            .with_pops(pops)
            .with_leave_seconds(0.5)
            .with_grow_seconds(0.5)
            .with_regrow_after(1.0);
        let mut runs = Vec::new();
        for frames in [1, 36] {
            for mut pet in on_both_paths(&square(), &BubbleSettings::new(100).with_radius([0.1; 2]))
            {
                pet.bubbles.set_style(&style).unwrap();
                pet.wipe(tap(0.0, 0.0, 9.0));
                let mut radii = [0.15, 0.4, 0.9, 0.6].map(|seconds| {
                    (0..frames).map(|_| pet.radii_after(seconds / frames as f32)).last().unwrap()
                });
                assert!(radii[0].iter().all(|&radius| if pops {
                    radius > 0.101
                } else {
                    (0.04..0.095).contains(&radius)
                }));
                assert!(
                    radii[1].iter().all(|&radius| radius == 0.0)
                        && radii[3].iter().all(|radius| (radius - 0.1).abs() < 1e-5)
                );
                assert!(
                    radii[2].iter().any(|radius| (0.02..0.08).contains(radius))
                        && pet.progress().clean == 0.0
                );
                runs.push(radii.iter_mut().flat_map(std::mem::take).collect::<Vec<_>>());
            }
        }
        assert!(runs.iter().all(|run| run.iter().zip(&runs[0]).all(|(a, b)| (a - b).abs() < 1e-5)));
    }
}

#[test]
fn each_pop_is_reported_once_where_it_was_on_the_model() {
    for mut pet in on_both_paths(&square(), &BubbleSettings::new(1000).with_lift(0.0)) {
        pet.bubbles.set_transform(Mat4::from_translation(Vec3::Y).to_cols_array_2d()).unwrap();
        pet.wipe(tap(0.5, 1.0, 0.3));
        let at_once = pet.progress();
        pet.radii_after(1.0);
        let later = pet.progress();
        assert!(
            at_once.pops.is_empty()
                && at_once.clean == later.clean
                && pet.progress().pop_count == 0
        );
        assert!(
            later.pops.len() == (1000.0 * later.clean).round() as usize && later.pops.len() > 50
        );
        assert!(
            later
                .pops
                .iter()
                .all(|pop| Vec3::from(pop.center).distance(vec3(0.5, 0.0, 0.0)) < 0.3001)
        );
        pet.wipe(tap(0.0, 1.0, 2.0));
        pet.radii_after(1.0);
        let all = pet.progress();
        assert_eq!((all.clean, all.pops.len(), all.pop_count), (1.0, 256, 1000 - later.pop_count));
    }
}

#[test]
fn lather_brings_back_what_its_brush_touches_and_reset_all() {
    for mut pet in on_both_paths(&square(), &BubbleSettings::new(1000)) {
        let whole = pet.radii_after(0.0);
        pet.run(Bubbles::wipe_all);
        assert_eq!(pet.progress().clean, 1.0);
        pet.gpu.run(|frame| pet.bubbles.lather(frame, &tap(0.0, 0.0, 0.5))).unwrap();
        for ((anchor, radius), whole) in
            pet.anchors().into_iter().zip(pet.radii_after(1.0)).zip(&whole)
        {
            assert_eq!(radius, if anchor.length() < 0.5 { *whole } else { 0.0 });
        }
        pet.run(Bubbles::reset);
        assert!(pet.radii_after(0.0) == whole && pet.progress().clean == 0.0);
    }
}

#[test]
fn a_brush_is_round_in_the_world_however_the_model_is_stretched() {
    let sheared = Mat4::from_cols(
        glam::Vec4::X,
        glam::vec4(2.0, 1.0, 1.0, 0.0),
        glam::Vec4::Z,
        glam::Vec4::W,
    );
    let turned = Mat4::from_rotation_z(0.7) * Mat4::from_scale(vec3(-4.0, 0.5, 100.0));
    for transform in [Mat4::from_scale(vec3(5.0, 1.0, 0.01)), sheared, turned] {
        for mut pet in on_both_paths(&square(), &BubbleSettings::new(20_000)) {
            pet.bubbles.set_transform(transform.to_cols_array_2d()).unwrap();
            pet.wipe(tap(0.0, 0.0, 0.4));
            for (anchor, radius) in pet.anchors().into_iter().zip(pet.radii_after(1.0)) {
                let gap = transform.transform_point3(anchor).length() - 0.4;
                assert!((radius == 0.0) == (gap < 0.0) || gap.abs() < 1e-4, "{transform} {anchor}");
            }
        }
    }
}

#[test]
fn twenty_pets_keep_their_own_poses_and_states_and_a_pick_finds_the_nearest() {
    for Pet { gpu, bubbles } in on_both_paths(&square(), &BubbleSettings::new(50)) {
        let mut pets: Vec<Bubbles> = (0..20).map(|_| bubbles.share()).collect();
        let picks = gpu.run(|frame| {
            let pick = |(index, pet): (usize, &mut Bubbles)| {
                pet.set_transform(Mat4::from_scale(Vec3::splat(0.5)).to_cols_array_2d())?;
                pet.set_pose(
                    frame,
                    &pose(&[Mat4::from_translation((index as f32 - 7.0).abs() * Vec3::NEG_Z)]),
                )?;
                pet.read_hits(frame, &[down(0.2, 0.2), down(0.6, 0.0)])
            };
            pets.iter_mut().enumerate().map(pick).collect::<Result<Vec<_>>>()
        });
        for (index, pick) in picks.unwrap().into_iter().enumerate() {
            let (hits, z) = (gpu.wait(pick).unwrap(), -0.5 * (index as f32 - 7.0).abs());
            assert!(
                vec3(0.2, 0.2, z).abs_diff_eq(hits[0].unwrap().position.into(), 1e-5)
                    && hits[1].is_none()
            );
            assert_near(hits[0].unwrap().distance, 5.0 - z, 1e-5);
        }
        gpu.run(|frame| pets[7].wipe(frame, &tap(0.0, 0.0, 1.0))).unwrap();
        for (index, pet) in pets.iter_mut().enumerate() {
            assert_eq!(
                gpu.read(|frame| pet.read_progress(frame)).unwrap().clean,
                f32::from(index == 7)
            );
        }
        assert_refused(
            gpu.run(|frame| pets[0].wipe(frame, &tap(f32::NAN, 0.0, 1.0))),
            &["swipe[0].origin"],
        );
        assert_refused(
            gpu.run(|frame| pets[0].wipe(frame, &tap(0.0, 0.0, -1.0))),
            &["swipe.radius"],
        );
    }
}
