//! Bubbles that merge.

use super::*;

const SIDE: usize = 256;

fn plain() -> BubbleStyle {
    BubbleStyle::lather().with_large_share(0.0)
}

fn pet(mesh: &Mesh, settings: &BubbleSettings) -> Pet {
    let gpu = gpu();
    Pet { bubbles: Bubbles::new(gpu.context(), mesh, settings).unwrap(), gpu }
}

/// The middle of a picture, as rows.
fn middle(pixels: &[[f32; 4]], [width, height]: [usize; 2]) -> Vec<&[[f32; 4]]> {
    let rows = pixels.chunks(SIDE).skip((SIDE - height) / 2).take(height);
    rows.map(|row| &row[(SIDE - width) / 2..][..width]).collect()
}

/// The mean change in green from each pixel to the next.
fn roughness(pixels: &[[f32; 4]]) -> f32 {
    let steps: Vec<f32> = (middle(pixels, [200; 2]).iter())
        .flat_map(|row| row.windows(2).map(|pair| (pair[0][1] - pair[1][1]).abs()))
        .collect();
    steps.iter().sum::<f32>() / steps.len() as f32
}

#[test]
fn lather_is_one_mass_without_holes_from_any_angle_and_alike_on_both_paths() {
    let mut pets = [false, true]
        .map(|force_cpu| pet(&square(), &BubbleSettings::new(600).with_force_cpu(force_cpu)));
    for tilt in [0.0_f32, 0.9, 1.3] {
        let [on_gpu, on_cpu] = pets.each_mut().map(|pet| {
            pet.run(|bubbles, frame| {
                bubbles.set_pose(frame, &pose(&[Mat4::from_rotation_x(-tilt)]))
            });
            show(pet, SIDE as u32, &plain())
        });
        let inner = middle(&on_gpu, [200, (200.0 * tilt.cos()) as usize]).concat();
        let thin = inner.iter().filter(|pixel| pixel[3] < 0.5).count();
        assert!(thin * 500 < inner.len(), "at {tilt}: {thin} of {}", inner.len());
        assert!(difference(&on_gpu, &on_cpu) < 5e-4, "{}", difference(&on_gpu, &on_cpu));
    }
}

#[test]
fn lather_shows_no_outlines_but_fine_bubbles_which_fade_with_distance() {
    let mut pet = pet(&square(), &BubbleSettings::new(200));
    let mut rough = |style: BubbleStyle| roughness(&show(&mut pet, SIDE as u32, &style));
    let beads = rough(plain().with_merges(false).with_sorted(true));
    let [too_fine, usual] = [0.1, 1.0].map(|size| rough(plain().with_fine_size(size)));
    assert!(too_fine < 0.3 * beads && usual > 3.0 * too_fine, "{beads} {too_fine} {usual}");
}

#[test]
fn lather_is_darker_where_it_meets_the_skin_and_its_opacity_is_foam() {
    let even = Lighting::default()
        .with_sun_color([0.0; 3])
        .with_sky(Sky::new([0.5; 3], [0.5; 3], [0.5; 3]));
    let mut pet = pet(&square(), &BubbleSettings::new(600));
    pet.wipe(Swipe::new(down(0.0, -2.0), down(0.0, 2.0), 0.4));
    pet.radii_after(1.0);
    let mut canvas = Canvas::new(&pet.gpu, [SIDE as u32; 2]);
    let mut columns = |style: BubbleStyle| {
        pet.bubbles.set_style(&style.with_fine_size(0.1)).unwrap();
        let input = canvas.input(front_camera()).with_lighting(even.clone());
        let pixels = crate::host::shown(&mut canvas, &mut pet.bubbles, &input);
        let rows = middle(&pixels, [SIDE, 200]);
        let mean =
            |x: usize| rows.iter().map(|row| glam::Vec4::from(row[x])).sum::<glam::Vec4>() / 200.0;
        // At x = 0, 0.37 and 0.75.
        [128, 175, 224].map(mean)
    };
    let [bare, edge, top] = columns(plain());
    assert!(bare.w == 0.0 && top.w > 0.99 && top.y <= 0.9 * 0.5, "{bare} {top}");
    assert!(edge.y / edge.w < 0.8 * top.y, "{edge} {top}");
    // With the shadow under it.
    assert_near(columns(plain().with_foam(0.5))[2].w, 0.55, 0.06);
}

#[test]
fn the_fine_bubbles_stay_on_the_skin_and_do_not_flicker() {
    let mut pet = pet(&square(), &BubbleSettings::new(200));
    let overhead = Lighting::default()
        .with_sun_direction(Vec3::Z)
        .with_sky(Sky::new([0.3; 3], [0.3; 3], [0.3; 3]));
    let mut canvas = Canvas::new(&pet.gpu, [SIDE as u32; 2]);
    pet.bubbles.set_style(&plain()).unwrap();
    let mut in_pose = |joint: Mat4| {
        pet.run(|bubbles, frame| {
            bubbles.set_pose(frame, &pose(&[joint])).and(bubbles.step(frame, 0.1))
        });
        let input = canvas.input(front_camera()).with_lighting(overhead.clone());
        crate::host::shown(&mut canvas, &mut pet.bubbles, &input)
    };
    let first = in_pose(Mat4::IDENTITY);
    let mut turned = in_pose(Mat4::from_rotation_z(std::f32::consts::PI));
    assert!(difference(&first, &turned) > 0.01);
    turned.reverse();
    assert!(difference(&first, &turned) < 2e-4, "{}", difference(&first, &turned));

    // Each turn moves no point by more than a tenth of a pixel.
    let frames = [0.0, 1.0, 2.0, 3.0].map(|at| in_pose(Mat4::from_rotation_y(0.7 + 8e-4 * at)));
    for pair in frames.windows(2) {
        let jumps =
            pair[0].iter().zip(&pair[1]).filter(|(a, b)| (a[1] - b[1]).abs() > 0.08).count();
        assert!(jumps < 10, "{jumps}");
    }
}

#[test]
fn a_few_large_bubbles_lie_on_it_in_colours() {
    let mut pet = pet(&square(), &BubbleSettings::new(500));
    let mut colorful = |style: BubbleStyle| {
        let is_colorful = |pixel: &&[f32; 4]| pixel[1] < pixel[0].min(pixel[2]) - 0.05;
        show(&mut pet, SIDE as u32, &style).iter().filter(is_colorful).count()
    };
    assert_eq!(colorful(plain()), 0);
    assert!((50..2000).contains(&colorful(BubbleStyle::lather())));
}

#[test]
fn without_compute_they_are_drawn_apart_and_sorted() {
    let [_, mut weak] = on_both_paths(&square(), &BubbleSettings::new(300));
    let apart = show(&mut weak, 64, &plain().with_merges(false).with_sorted(true));
    assert!(coverage(&apart) > 2000.0 && show(&mut weak, 64, &plain()) == apart);
}

/// The foam on a slab's far side must show neither through the slab, nor through the thin edge of
/// the foam before it.
#[test]
fn the_hosts_depth_hides_the_far_side_even_behind_the_near_sides_edge() {
    for thickness in [0.25, 1.5] {
        let near = square().positions().to_vec();
        let far = near.iter().map(|&[x, y, _]| [-x, y, -thickness]);
        let corners = near.iter().copied().chain(far).collect();
        let slab = Mesh::new(corners, vec![[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 7]]).unwrap();
        let mut pet = pet(&slab, &BubbleSettings::new(1200));
        pet.wipe(tap(0.0, 0.0, 0.5));
        pet.bubbles.set_style(&plain()).unwrap();
        let mut canvas = Canvas::new(&pet.gpu, [128; 2]);
        canvas.clear_depth = 0.5;
        let input = canvas.input(front_camera());
        let mut shown = |pet: &mut Pet| {
            pet.radii_after(1.0);
            crate::host::shown(&mut canvas, &mut pet.bubbles, &input)
        };
        let both = shown(&mut pet);
        let behind = Scrub::shapes([Shape::plane(-0.2 * Vec3::Z, Vec3::Z)]);
        pet.run(|bubbles, frame| bubbles.wipe_with(frame, &behind));
        let near_only = shown(&mut pet);
        let worst =
            both.iter().zip(&near_only).map(|(a, b)| (a[3] - b[3]).abs()).fold(0.0, f32::max);
        assert!(both[64 * 128 + 64] == [0.0; 4] && worst < 0.05, "{thickness}: {worst}");
    }
}

#[test]
fn far_away_it_covers_as_much_as_near_by() {
    let mut pet = pet(&square(), &BubbleSettings::new(8000));
    pet.bubbles.set_transform(Mat4::from_scale(Vec3::splat(0.5)).to_cols_array_2d()).unwrap();
    for side in [512, 128, 32] {
        // The square's side in pixels, to which its rim adds up to two each way.
        let width = coverage(&show(&mut pet, side, &plain())).sqrt() - 0.51 * side as f32;
        assert!((-1.0..4.0).contains(&width), "{side}: {width}");
    }
}

#[test]
fn a_swipe_leaves_a_path_as_wide_as_its_brush_and_takes_the_rim_beside_the_skin() {
    for force_cpu in [false, true] {
        let mut pet = pet(&square(), &BubbleSettings::new(1000).with_force_cpu(force_cpu));
        let whole = show(&mut pet, SIDE as u32, &plain());
        pet.wipe(Swipe::new(down(0.0, -2.0), down(0.0, 2.0), 0.15));
        pet.radii_after(1.0);
        let wiped = show(&mut pet, SIDE as u32, &plain());
        let is_bared = |(before, after): &(&[f32; 4], &[f32; 4])| before[3] > 0.5 && after[3] < 0.5;
        let bared = whole.iter().zip(&wiped).filter(is_bared).count() as f32;
        assert_near(2.0 * bared / (SIDE * SIDE) as f32, 0.3, 0.04);

        let before = pet.progress().clean;
        pet.wipe(tap(1.4, 0.0, 0.1));
        assert_eq!(pet.progress().clean, before);
        pet.wipe(tap(1.03, 0.0, 0.1));
        assert!(pet.progress().clean > before);
    }
}

#[test]
fn too_many_bubbles_or_a_sprite_cannot_merge_and_none_can() {
    let gpu = gpu();
    let merged = |count, style: BubbleStyle| {
        let mut bubbles = Bubbles::new(gpu.context(), &square(), &BubbleSettings::new(count))?;
        bubbles.set_style(&style)?;
        Ok(coverage(&show(&mut Pet { gpu: gpu.clone(), bubbles }, 64, &style)))
    };
    let sprite = picture(&gpu, [1; 2], wgpu::TextureFormat::Rgba8Unorm, &[255; 4]);
    assert_refused(merged(9, plain().with_sprite(&sprite)), &["merges", "sprite"]);
    assert_refused(merged(BubbleStyle::MAX_MERGED + 1, plain()), &["32769", "32768"]);
    assert!(merged(BubbleStyle::MAX_MERGED, plain()).unwrap() > 0.9 * 64.0 * 64.0);
    assert_eq!(merged(0, plain()).unwrap(), 0.0);
}
