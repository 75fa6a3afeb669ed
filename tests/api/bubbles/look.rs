use super::*;

/// Red, green, blue and clear quarters, from the top left.
fn quarters(gpu: &Headless) -> wgpu::Texture {
    let texel = |at: usize| {
        [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0; 4]][at % 16 / 8 + at / 128 * 2]
    };
    picture(
        gpu,
        [16; 2],
        wgpu::TextureFormat::Rgba8Unorm,
        &(0..256).flat_map(texel).collect::<Vec<_>>(),
    )
}

#[test]
fn a_sprite_stands_upright_and_a_wiped_bubble_draws_nothing() {
    for mut pet in on_both_paths(&speck(), &BubbleSettings::new(1).with_radius([1.0; 2])) {
        let style = BubbleStyle::default().with_sprite(&quarters(&pet.gpu)).with_color([1.0; 3]);
        let pixels = show(&mut pet, 16, &style);
        assert_eq!(
            [68, 76, 196, 204].map(|at| pixels[at]),
            [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0], [0.0; 4]]
        );
        pet.run(Bubbles::wipe_all);
        assert_eq!(coverage(&show(&mut pet, 16, &style)), 0.0);
    }
}

/// The CPU path's order comes from the standard library's sort.
#[test]
fn the_gpu_sorts_any_count_as_the_cpu_does() {
    for count in [2, 1000, 1025, 5000] {
        let tilted = pose(&[Mat4::from_rotation_x(0.6) * Mat4::from_rotation_y(0.4)]);
        let [on_gpu, on_cpu] =
            on_both_paths(&square(), &BubbleSettings::new(count)).map(|mut pet| {
                pet.gpu.run(|frame| pet.bubbles.set_pose(frame, &tilted)).unwrap();
                let style = BubbleStyle::default().with_sprite(&quarters(&pet.gpu));
                [false, true].map(|sorted| show(&mut pet, 128, &style.clone().with_sorted(sorted)))
            });
        assert!(difference(&on_gpu[1], &on_cpu[1]) < 2e-4, "{count}");
        assert!(count == 2 || difference(&on_gpu[0], &on_gpu[1]) > 0.02, "{count}");
    }
}

#[test]
fn sorted_the_nearer_of_two_is_on_top() {
    let corners = [1.0, -1.0].map(|z| {
        [[0.0, 0.0, z], [1e-3, 0.0, z], [0.0, 1e-3, z]].map(|[x, y, z]| [x - 0.25 * z, y, z])
    });
    let mesh = Mesh::new(corners.concat(), vec![[0, 1, 2], [3, 4, 5]]).unwrap();
    for mut pet in on_both_paths(&mesh, &BubbleSettings::new(2).with_radius([0.5; 2])) {
        let style = BubbleStyle::default().with_sprite(&quarters(&pet.gpu)).with_color([1.0; 3]);
        let shown = [false, true]
            .map(|sorted| show(&mut pet, 16, &style.clone().with_sorted(sorted))[6 * 16 + 7]);
        assert_eq!(shown, [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]]);
    }
}

#[test]
fn foam_looks_the_same_from_afar_and_wobbles_with_time() {
    let [mut pet, _] = on_both_paths(&square(), &BubbleSettings::new(400).with_radius([0.05; 2]));
    let means = [256, 128, 112, 32].map(|side| {
        let pixels = show(&mut pet, side, &BubbleStyle::default());
        pixels.iter().map(|pixel| pixel[3]).sum::<f32>() / pixels.len() as f32
    });
    assert!(means.iter().all(|mean| (mean / means[0] - 1.0).abs() < 0.3), "{means:?}");
    let before = show(&mut pet, 256, &BubbleStyle::default());
    pet.run(|bubbles, frame| bubbles.step(frame, 0.0));
    assert!(show(&mut pet, 256, &BubbleStyle::default()) == before);
    pet.run(|bubbles, frame| bubbles.step(frame, 0.2));
    assert!(difference(&show(&mut pet, 256, &BubbleStyle::default()), &before) > 1e-3);
}
