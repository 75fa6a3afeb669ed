use ferrofx_kit::reference::half_texels;

use super::*;

#[test]
fn a_deferred_host_gets_the_material_and_lights_it_as_we_would() -> Result<()> {
    let gpu = gpu();
    let gold = Material::chrome().with_color([1.0, 0.5, 0.25]).with_emission([3.0, 0.0, 0.5]);
    let paint = Material::default().with_color([0.004, 0.6, 0.8]).with_refractive_index(1.0);
    let [left, right] = [-0.5, 0.5]
        .map(|x| [Ball::new([x, 0.0, 0.0], 0.4).with_blend(0.1).with_color([1.0, 0.25, 1.0])]);
    let mut blobs =
        Metaballs::new(gpu.context(), &MetaballSettings::default().with_antialiasing(false))?;
    let bodies = [Body::new(&left).with_material(gold), Body::new(&right).with_material(paint)];
    gpu.run(|frame| blobs.set_bodies(frame, &bodies))?;
    let rough_on_the_right = "fn material(point: SurfacePoint, base: Material) -> Material {
        var own = base;
        own.roughness = select(0.2, 1.0, point.position.x > 0.0);
        return own;
    }";
    blobs.set_material_hook(Some(&ShaderHook::new(rough_on_the_right)))?;

    let mut view = View::new(gpu.context(), Target::depth_only(DEPTH, CompareFunction::Less))?;
    let toward = Vec3::new(0.6, 0.0, 0.8);
    let input =
        ViewInput::new(front_camera(), [32; 2]).with_lighting(head_on().with_sun_direction(toward));
    for is_deferred in [false, true] {
        gpu.run(|frame| {
            view.update(frame, &input.clone().with_deferred(is_deferred))?;
            blobs.prepare(frame, &view)
        })?;
        assert_eq!(blobs.surface(&view).unwrap().material.is_some(), is_deferred);
    }
    let forward = Canvas::new(&gpu, [32; 2]).show(&mut blobs, &input);
    let surface = blobs.surface(&view).unwrap();
    let material = surface.material.unwrap();
    let read = |texture| gpu.read(|frame| frame.read_texture(texture)).unwrap();
    let [colors, emissions, normals] =
        [material.color, material.emission, surface.normal].map(|it| half_texels(&read(it)));
    let properties = read(material.properties);
    let properties = properties.as_chunks::<4>().0;

    let (on_gold, on_paint) = (16 * 32 + 8, 16 * 32 + 24);
    assert_eq!(
        [properties[0], properties[on_gold], properties[on_paint]],
        [[0; 4], [51, 255, 10, 255], [255, 0, 0, 255]]
    );
    assert_eq!([emissions[on_gold], colors[0]], [[3.0, 0.0, 0.5, 0.0], [0.0; 4]]);
    for (at, expected) in [(on_gold, [1.0, 0.125, 0.25, 1.0]), (on_paint, [0.004, 0.15, 0.8, 1.0])]
    {
        colors[at].into_iter().zip(expected).for_each(|(own, it)| assert_near(own, it, 0.01 * it));
    }
    for at in (0..32 * 32).filter(|at| at % 32 >= 16) {
        let lambert = colors[at][2] * Vec3::from_slice(&normals[at]).dot(toward).max(0.0);
        assert_near(forward[at][2], lambert, 0.005);
    }
    Ok(())
}
