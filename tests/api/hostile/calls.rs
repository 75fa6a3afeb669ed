//! Each effect's calls.

use ferrofx::*;

use super::meshes::{emitter, selection};
use super::{Subject, Values, saved};
use crate::support::square;

macro_rules! drawn {
    (with motion) => {
        drawn!();

        fn draw_motion(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
            Self::draw_motion(self, pass, view);
        }
    };
    () => {
        fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()> {
            Self::prepare(self, frame, view)
        }

        fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
            Self::draw(self, pass, view);
        }
    };
}

impl Subject for Metaballs {
    fn create(context: &Context) -> Self {
        Self::new(context, &Default::default()).unwrap()
    }

    fn call(&mut self, gpu: &Headless, frame: &mut Frame<'_>, any: &mut Values) -> Result<()> {
        let ball = |any: &mut Values| {
            Ball::new(any.vector(), any.number()).with_blend(any.number()).with_color(any.color())
        };
        let buffer = |any: &mut Values| {
            let buffer = any.buffer(gpu)?;
            let balls = BallBuffer::new(&buffer).with_capacity(any.count(3));
            let balls = balls.with_count(&buffer, 4 * u64::from(any.count(9)));
            Some(match any.buffer(gpu).filter(|_| any.flag()) {
                Some(centers) => balls.with_previous_centers(&centers),
                None => balls,
            })
        };
        let material = |any: &mut Values| {
            [Material::default, Material::honey, Material::mud][any.below(3) as usize]()
                .with_roughness(any.number())
                .with_transmission(any.number())
                .with_refractive_index(1.0 + any.number())
                .with_tint_distance(any.number())
        };
        match any.below(11) {
            0 | 1 => self.set_balls(frame, &any.list(ball)),
            2 => buffer(any).map_or(Ok(()), |balls| self.set_ball_buffer(frame, &balls)),
            3 => {
                let settings = MetaballSettings::default()
                    .with_material(material(any))
                    .with_shadow(any.number())
                    .with_occlusion(any.number())
                    .with_occlusion_radius(any.number())
                    .with_baked(any.flag())
                    .with_smoothing(any.number())
                    .with_depth_culling(any.flag());
                self.set_settings(
                    &settings.with_step_budget(any.count(20)).with_downscale(any.count(4)),
                )
            }
            8 | 9 => {
                let balls = any.list(ball);
                let centers = any.list(Values::vector);
                let bodies = any.list(|any| {
                    let given = any.flag().then(|| buffer(any)).flatten();
                    let body = given.as_ref().map_or(Body::new(&balls), Body::from_buffer);
                    match any.below(5) {
                        3 => body.with_previous_centers(&centers),
                        0 => body.with_transform(any.matrix()),
                        1 => body.with_material(material(any)),
                        2 => body.with_transform(
                            glam::Mat4::from_scale([any.number(); 3].into()).to_cols_array_2d(),
                        ),
                        _ => body,
                    }
                });
                self.set_bodies(frame, &bodies)
            }
            4 => self.set_transform(any.matrix()),
            5 => self.read_hits(frame, &any.list(Values::ray)).map(drop),
            6 => self.read_distances(frame, &any.list(Values::vector)).map(drop),
            7 => self.set_parameters(&any.list(|any| [any.number(); 4])),
            _ if any.flag() => self.read_bakeable(frame).map(drop),
            _ => self.read_report(frame).map(drop),
        }
    }

    drawn!(with motion);
}

impl Subject for Ferrofluid {
    fn create(context: &Context) -> Self {
        Self::new(context, &FerrofluidSettings::new(0.4).with_capacity(200)).unwrap()
    }

    fn call(&mut self, gpu: &Headless, frame: &mut Frame<'_>, any: &mut Values) -> Result<()> {
        any.make_solid(gpu)?;
        match any.below(13) {
            0 => self.spawn_colored(frame, &any.shape(), any.vector(), any.color()).map(drop),
            1 => self.add_particles(
                frame,
                &any.list(|any| {
                    Particle::new(any.vector()).with_velocity(any.vector()).with_color(any.color())
                }),
            ),
            2 => self.set_magnets(&any.list(|any| {
                let magnet = if any.flag() {
                    Magnet::dipole(any.vector(), any.vector(), any.number())
                } else {
                    Magnet::attractor(any.vector(), any.number())
                };
                magnet.with_radius(any.number()).with_strength(any.number())
            })),
            3 => self.set_colliders(&any.list(|any| {
                [Collider::new, Collider::container][any.below(2) as usize](any.obstacle())
                    .with_friction(any.number())
                    .with_magnet(any.vector()[0], any.number())
            })),
            4 => self.set_streams(&any.list(|any| {
                Stream::new(any.vector(), any.vector(), any.number()).with_color(any.color())
            })),
            5 if any.flag() => self.set_drains(&any.list(Values::shape)),
            5 => self.set_drains(&any.list(|any| Shape::sphere(any.vector(), 0.3 * any.number()))),
            6 => {
                let settings = self
                    .settings()
                    .clone()
                    .with_gravity(any.vector())
                    .with_spikiness(any.number())
                    .with_density(any.number())
                    .with_color_mixing(any.number())
                    .with_viscosity(any.number());
                self.set_settings(
                    &settings.with_time_step(0.02 * any.number()).with_max_steps(any.count(4)),
                )
            }
            7 if any.flag() => self.read_speeds(frame).map(drop),
            7 => self.read_census(frame, &any.list(Values::shape)).map(drop),
            8 if any.flag() => self.read_impulses(frame).map(drop),
            8 => self.read_state(frame).map(drop),
            9 if any.below(4) == 0 => {
                self.precompile();
                Ok(())
            }
            9 => self.load_state(frame, &saved::ferrofluid(any, self.settings().particle_size)?),
            _ => self.step(frame, any.number()),
        }
    }

    fn numbers(&mut self, gpu: &Headless) -> Vec<f32> {
        let particles = gpu.read(|frame| self.read_particles(frame)).unwrap();
        assert!(self.step_report().total_dropped_seconds.is_finite());
        let impulses = gpu.read(|frame| self.read_impulses(frame)).map(|it| it.colliders);
        let state = gpu.read(|frame| self.read_state(frame)).unwrap();
        let loaded = FerrofluidState::from_bytes(&state.to_bytes()).unwrap();
        gpu.run(|frame| self.load_state(frame, &loaded)).unwrap();
        assert!(gpu.read(|frame| self.read_state(frame)).unwrap() == state);
        assert_eq!(state.count() as usize, particles.len());
        [
            vec![state.particle_size(), self.settings().particle_mass()],
            impulses.iter().flatten().flat_map(|it| [it.linear, it.angular]).flatten().collect(),
            particles
                .iter()
                .flat_map(|it| [it.position, it.velocity, it.color()])
                .flatten()
                .collect(),
            ferrofx_kit::plain::read(gpu, &self.balls().buffer),
        ]
        .concat()
    }
}

impl Subject for Fluid {
    fn create(context: &Context) -> Self {
        Self::new(context, &FluidSettings::new([12, 9]).with_max_steps(2)).unwrap()
    }

    fn call(&mut self, gpu: &Headless, frame: &mut Frame<'_>, any: &mut Values) -> Result<()> {
        let brush = |any: &mut Values| {
            Brush::new(any.shape())
                .with_velocity(any.vector())
                .with_emit(any.number())
                .with_erase(any.number())
                .with_push(any.vector())
                .with_drag(any.number())
                .with_swell(any.number())
        };
        any.make_solid(gpu)?;
        match any.below(14) {
            0 | 1 => self.paint(frame, &any.list(brush), any.number()),
            2 => self.set_obstacles(frame, &any.list(Values::obstacle)),
            3 => self.set_mask(
                frame,
                any.texture(gpu)
                    .map(|texture| WallMask::from_texture(&texture).with_area(any.area()))
                    .as_ref(),
            ),
            4 => any
                .texture(gpu)
                .map_or(Ok(()), |texture| self.stamp(frame, &texture, any.area(), any.number())),
            5 => self.resize(frame, [any.count(20), any.count(20)]),
            6 => self.scroll_to(frame, any.vector()),
            7 => {
                let edges = [(); 4].map(|()| {
                    [Edge::Slip, Edge::NoSlip, Edge::Open, Edge::Inflow(Inflow::new(any.number()))]
                        [any.below(4) as usize]
                });
                let settings = self
                    .settings()
                    .clone()
                    .with_edges(edges)
                    .with_cut_offset(any.vector())
                    .with_viscosity(0.01 * any.number())
                    .with_vorticity(any.number())
                    .with_gravity(any.vector());
                let settings = match any.below(5) {
                    0 => settings.with_fog_bank(any.number()),
                    1 | 2 => settings.with_thickness(any.number()).with_settling(any.number()),
                    _ => {
                        settings.with_ground(any.flag().then(|| any.shape())).with_up(any.vector())
                    }
                };
                self.set_settings(
                    frame,
                    &settings
                        .with_dye_scale(any.count(2))
                        .with_cell_size(any.number())
                        .with_ambient_density(any.number()),
                )
            }
            8 if any.flag() => self.read_speeds(frame).map(drop),
            8 => self.read_probes(frame, &any.list(Values::vector)).map(drop),
            9 => self.set_transform(any.matrix()),
            10 => self.set_style(
                &FluidStyle::default()
                    .with_full_scale(any.number())
                    .with_opacity(any.number())
                    .with_field(
                        [FluidField::Dye, FluidField::Curl, FluidField::Pressure]
                            [any.below(3) as usize],
                    ),
            ),
            _ => self.step(frame, any.number()),
        }
    }

    fn numbers(&mut self, gpu: &Headless) -> Vec<f32> {
        assert!(self.step_report().total_dropped_seconds.is_finite());
        let state = gpu.read(|frame| self.read_state(frame)).unwrap();
        assert!(FluidState::from_bytes(&state.to_bytes()).unwrap() == state);
        ferrofx_kit::reference::half_texels(
            &gpu.read(|frame| frame.read_texture(self.texture())).unwrap(),
        )
        .into_flattened()
    }

    drawn!();
}

impl Subject for Fog {
    fn create(context: &Context) -> Self {
        Self::new(context, &FogSettings::new(1.0)).unwrap()
    }

    fn call(&mut self, gpu: &Headless, frame: &mut Frame<'_>, any: &mut Values) -> Result<()> {
        any.make_solid(gpu)?;
        let settings = self.settings().clone();
        match any.below(10) {
            0 | 4 => any.texture(gpu).map_or(Ok(()), |texture| self.set_flow(&texture, any.area())),
            1 => {
                let settings = FogSettings::new(any.number())
                    .with_up(any.vector())
                    .with_extinction(any.number())
                    .with_anisotropy(any.number())
                    .with_softness(any.number());
                let settings = settings
                    .with_detail_size(any.number())
                    .with_drift(any.vector())
                    .with_wall_height(any.number());
                self.set_settings(&settings.with_steps(any.count(8)).with_downscale(any.count(4)))
            }
            2 => self.set_transform(any.matrix()),
            3 => self.set_dye(any.texture(gpu).as_ref()),
            5 => self.set_settings(
                &settings.with_ground(any.flag().then(|| any.shape())).with_pooling(any.number()),
            ),
            6 => self.set_settings(
                &settings
                    .with_edge_fade(any.number())
                    .with_distant_density(any.number())
                    .with_distant_color(any.color())
                    .with_distant_range(any.number())
                    .with_temporal_frames(any.count(4)),
            ),
            7 => self.set_settings(
                &settings
                    .with_emission(any.color())
                    .with_bounce(any.number())
                    .with_carry(any.number())
                    .with_detail_life(any.number())
                    .with_lift(any.number()),
            ),
            _ => self.step(frame, any.number()),
        }
    }

    drawn!();
}

impl Subject for Bubbles {
    fn create(context: &Context) -> Self {
        // The second square is hidden under the first.
        let mesh = ferrofx_kit::meshes::joined([0.0, -0.01].map(|z| (square(), z * glam::Vec3::Z)));
        let settings = BubbleSettings::new(30).with_keeps_coat(true).with_free_capacity(2);
        Self::new(context, &mesh, &settings).unwrap()
    }

    fn call(&mut self, gpu: &Headless, frame: &mut Frame<'_>, any: &mut Values) -> Result<()> {
        let region = |any: &mut Values| {
            let weights = Region::Weights((0..4).map(|_| any.number()).collect());
            if any.flag() { weights.grown(any.number()) } else { weights }
        };
        match any.below(19) {
            0 => self.set_pose(frame, &Pose::new(vec![any.matrix(); any.count(1).min(3) as usize])),
            1 => any.buffer(gpu).map_or(Ok(()), |buffer| {
                self.set_vertex_buffer(
                    frame,
                    &VertexBuffer::new(&buffer, any.count(6).wrapping_mul(4), any.count(8))
                        .with_normal_offset(any.count(2) & !3),
                )
            }),
            2 => self.wipe(frame, &Swipe::new(any.ray(), any.ray(), any.number())),
            3 => self.lather(frame, &Swipe::new(any.ray(), any.ray(), any.number())),
            4 => {
                let mut style =
                    [BubbleStyle::default, BubbleStyle::lather][any.below(2) as usize]()
                        .with_foam(any.number())
                        .with_sorted(any.flag())
                        .with_casts_shadows(any.flag())
                        .with_leave_seconds(any.number())
                        .with_grow_seconds(any.number())
                        .with_regrow_after(any.number())
                        .with_merges(any.flag())
                        .with_large_share(any.number())
                        .with_fine_size(0.1 + any.number())
                        .with_dry_seconds(any.number());
                style.sprite = any.texture(gpu).filter(|_| any.flag());
                self.set_style(&style)
            }
            5 => self.set_transform(any.matrix()),
            6 => self.read_hits(frame, &any.list(Values::ray)).map(drop),
            7 => self.read_progress(frame).map(drop),
            8 => [Self::reset, Self::wipe_all][any.below(2) as usize](self, frame),
            9 | 10 => {
                any.make_solid(gpu)?;
                let scrub = match any.buffer(gpu).filter(|_| any.flag()) {
                    Some(buffer) => Scrub::balls(
                        &BallBuffer::new(&buffer).with_count(&buffer, 4 * u64::from(any.count(9))),
                    ),
                    None => Scrub::shapes(any.list(Values::shape)).with_wets(any.flag()),
                };
                let scrub = scrub
                    .with_reach(any.number())
                    .with_travel(any.vector())
                    .with_transform(any.matrix());
                [Self::wipe_with, Self::lather_with][any.below(2) as usize](self, frame, &scrub)
            }
            11 => self.set_drift(
                &self
                    .drift()
                    .clone()
                    .with_per_second(9.0 * any.number())
                    .with_wiped_share(any.number())
                    .with_radius(any.flag().then(|| [any.number(); 2]))
                    .with_rise(any.vector())
                    .with_wind(any.vector())
                    .with_sway(any.number())
                    .with_life_seconds(any.number()),
            ),
            12 => self.emit(
                frame,
                &any.list(|any| {
                    FreeBubble::new(any.vector(), any.number()).with_velocity(any.vector())
                }),
            ),
            13 => self.read_free(frame).map(drop).and(self.read_coat(frame).map(drop)),
            14 if any.below(4) == 0 => {
                let settings = BubbleSettings::new(any.count(30).min(999))
                    .with_region(region(any).with(region(any)).without(region(any)))
                    .with_radius(any.flag().then(|| [any.number(); 2]))
                    .with_lift(any.number())
                    .with_least_exposure(any.number())
                    .with_pose(Pose::new([any.matrix()]))
                    .with_seen_from(any.flag().then(|| any.vector()))
                    .with_free_capacity(any.count(3))
                    .with_keeps_coat(true);
                Self::new(gpu.context(), &square(), &settings).map(|new| *self = new)
            }
            _ => self.step(frame, any.number()),
        }
    }

    fn numbers(&mut self, gpu: &Headless) -> Vec<f32> {
        let bubbles = gpu.read(|frame| self.read_bubbles(frame)).unwrap();
        let coat = gpu.read(|frame| self.read_coat(frame)).unwrap();
        let free = gpu.read(|frame| self.read_free(frame)).unwrap();
        let free: Vec<f32> = free.iter().flat_map(|own| own.center).collect();
        let clean = gpu.read(|frame| self.read_progress(frame)).unwrap().clean;
        let state = gpu.read(|frame| self.read_state(frame)).unwrap();
        gpu.run(|frame| self.load_state(frame, &BubbleState::from_bytes(&state.to_bytes())?))
            .unwrap();
        assert_eq!(gpu.read(|frame| self.read_state(frame)).unwrap(), state);
        assert!(self.coat_buffer().unwrap().size() >= size_of_val(&*coat) as u64);
        [bytemuck::cast_slice(&bubbles), bytemuck::cast_slice(&coat), &free, &[clean]].concat()
    }

    drawn!(with motion);
}

impl Subject for Deform {
    fn create(context: &Context) -> Self {
        let brick = Selection::Part([1.85, 1.4, 2.03]);
        let settings = DeformSettings::default().with_resolution(3).with_pin_base(true);
        let rig = DeformRig::new(&crate::deform::bricked(), &settings.with_rigid(brick));
        Self::new(context, &rig.unwrap()).unwrap()
    }

    fn call(&mut self, _: &Headless, frame: &mut Frame<'_>, any: &mut Values) -> Result<()> {
        match any.below(6) {
            3 => self.remember_vertices(frame).map(drop),
            0 => self.set_transform(any.matrix()),
            1 => self.set_style(
                &DeformStyle::default().with_lattice(any.flag()).with_line_width(any.number()),
            ),
            2 => {
                let mesh = Mesh::new(
                    (0..4).map(|_| any.vector()).collect(),
                    any.list(|any| [(); 3].map(|()| any.count(3))),
                )?;
                let settings = DeformSettings::default()
                    .with_resolution(any.count(4))
                    .with_damping(any.number())
                    .with_up(any.vector())
                    .with_subdivide(any.count(50))
                    .with_pin_base(any.flag())
                    .with_base_height(any.number())
                    .with_allow_unmatched(true);
                let mut settings =
                    any.list(selection).into_iter().fold(settings, DeformSettings::with_rigid);
                settings.followers.extend(any.flag().then(|| selection(any)));
                let (rig, edit) = (DeformRig::new(&mesh, &settings)?, any.list(emitter));
                let rig = rig.cut_for(&edit, any.count(60))?;
                let follower = rig.follower(&Mesh::join([("", &square(), any.matrix())])?)?;
                for rig in [rig, follower] {
                    let baked = rig.bake(&edit)?.vertices;
                    assert!(
                        bytemuck::cast_slice::<_, f32>(&baked).iter().all(|own| own.is_finite())
                    );
                }
                Ok(())
            }
            4 => {
                let sent =
                    self.rig().bend_transforms(&any.list(emitter), &any.list(Values::matrix))?;
                assert!(sent.as_flattened().as_flattened().iter().all(|own| own.is_finite()));
                Ok(())
            }
            _ => self.set_emitters(frame, &any.list(emitter)),
        }
    }

    fn numbers(&mut self, gpu: &Headless) -> Vec<f32> {
        bytemuck::cast_slice(&gpu.read(|frame| self.read_vertices(frame)).unwrap()).to_vec()
    }

    drawn!();
}

impl Subject for Grain {
    fn create(context: &Context) -> Self {
        Self::new(context, 0.1).unwrap()
    }

    fn call(&mut self, _: &Headless, _: &mut Frame<'_>, any: &mut Values) -> Result<()> {
        self.set_amount(any.number())
    }

    drawn!();
}
