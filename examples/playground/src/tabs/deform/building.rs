//! The model as it is bound, cut and drawn.

use ferrofx::{
    Budget, Deform, DeformRig, DeformSettings, Emitter, Mesh, Model, Ray, Recipe, Result, Selection,
};
use ferrofx_demo::portrait::{hide, painted_props, portrait};
use ferrofx_demo::shot::Shot;
use glam::{Vec3, vec3};

use crate::tabs::Tools;

const RIGID_TINT: Vec3 = vec3(1.0, 0.1, 0.9);

/// All that a rig's triangles depend on, besides the model and the settings.
type Cut = Option<(Vec<Emitter>, Budget)>;

pub struct Building {
    pub deform: Deform,
    pub setting: Shot<'static>,
    /// How many of the model's triangles are rigid.
    pub rigid_count: usize,
    settings: DeformSettings,
    cut: Cut,
    is_tinted: bool,
}

fn cut_of(recipe: &Recipe) -> Cut {
    recipe.budget.map(|budget| (recipe.emitters.clone(), budget))
}

impl Building {
    pub fn new(tools: &Tools, model: &Model, recipe: &Recipe, is_tinted: bool) -> Result<Self> {
        // A recipe from another house should open, with a note of what it did not find.
        let rig =
            DeformRig::new(model.mesh(), &recipe.settings.clone().with_allow_unmatched(true))?;
        Self::cut(tools, model, &rig, recipe, is_tinted)
    }

    /// Catches up with a recipe. A cut takes a moment, so it waits while `is_dragging`.
    pub fn update(
        &mut self,
        tools: &Tools,
        model: &Model,
        recipe: &Recipe,
        is_tinted: bool,
        is_dragging: bool,
    ) -> Result<()> {
        if recipe.settings != self.settings {
            *self = Self::new(tools, model, recipe, is_tinted)?;
        } else if !is_dragging && (cut_of(recipe) != self.cut || is_tinted != self.is_tinted) {
            *self = Self::cut(tools, model, self.deform.rig(), recipe, is_tinted)?;
        }
        Ok(())
    }

    fn cut(
        tools: &Tools,
        model: &Model,
        rig: &DeformRig,
        recipe: &Recipe,
        is_tinted: bool,
    ) -> Result<Self> {
        let rig = rig.cut_for(&recipe.emitters, recipe.budget.unwrap_or(0.into()))?;
        let (mesh, deform) = (rig.mesh(), Deform::new(&tools.gpu.context, &rig)?);
        let mut props = painted_props(model.materials(), mesh)?;
        hide(&mut props, mesh, &recipe.settings.followers);
        let rigid = chosen(mesh, &recipe.settings.rigid);
        for prop in &mut props {
            prop.bent = Some(deform.vertex_buffer().clone());
            let tinted = rigid.iter().filter(|_| is_tinted);
            for &vertex in tinted.flat_map(|&triangle| &mesh.triangles()[triangle as usize]) {
                prop.vertices[vertex as usize].color = RIGID_TINT;
            }
        }
        Ok(Self {
            deform,
            setting: portrait(props, [16, 9]),
            rigid_count: rigid.len(),
            settings: recipe.settings.clone(),
            cut: cut_of(recipe),
            is_tinted,
        })
    }

    /// The unbent corners of the first triangle that a ray meets in the bent mesh, and its index.
    pub fn pick(&self, emitters: &[Emitter], ray: Ray) -> Result<Option<(u32, [Vec3; 3])>> {
        let (rest, bent) = (self.deform.rig().mesh(), self.deform.rig().bake(emitters)?.mesh);
        let corners = |mesh: &Mesh, triangle: u32| {
            mesh.triangles()[triangle as usize]
                .map(|own| Vec3::from(mesh.positions()[own as usize]))
        };
        let hit = |triangle: u32| Some((distance_to(ray, corners(&bent, triangle))?, triangle));
        let hits = (0..rest.triangles().len() as u32).filter_map(hit);
        Ok(hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, own)| (own, corners(rest, own))))
    }
}

/// The triangles of any of these selections.
pub fn chosen(mesh: &Mesh, selections: &[Selection]) -> std::collections::BTreeSet<u32> {
    selections.iter().flat_map(|own| own.triangles(mesh).unwrap_or_default()).collect()
}

fn distance_to(ray: Ray, corners: [Vec3; 3]) -> Option<f32> {
    let [a, b, c] = corners.map(|corner| corner - Vec3::from(ray.origin));
    let turns =
        Vec3::from([a.cross(b), b.cross(c), c.cross(a)].map(|own| own.dot(ray.direction.into())));
    let distance = a.dot(b.cross(c)) / turns.element_sum();
    let is_within = turns.min_element() >= 0.0 || turns.max_element() <= 0.0;
    (is_within && distance > 0.0).then_some(distance)
}
