//! Reading the values of options.

use ferrofx::{Budget, Emitter, EmitterKind, Selection};
use glam::Vec3;

type Parsed<T> = Result<T, String>;

fn numbers<const N: usize>(text: &str, expected: &str) -> Parsed<[f32; N]> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f32| number.is_finite());
    let all: Option<Vec<f32>> = text.split(',').map(number).collect();
    all.and_then(|all| all.try_into().ok()).ok_or_else(|| format!("expected {expected}"))
}

pub fn number(text: &str) -> Parsed<f32> {
    numbers(text, "a number").map(|[number]| number)
}

pub fn sphere(text: &str) -> Parsed<Emitter> {
    let [x, y, z, radius, strength] = numbers(text, "five numbers, such as 1,3,-0.5,1,0.4")?;
    Ok(Emitter::new([x, y, z], radius, strength))
}

pub fn weight(text: &str) -> Parsed<(String, f32)> {
    let pair = text.rsplit_once('=');
    pair.and_then(|(pattern, weight)| Some((pattern.into(), weight.trim().parse().ok()?)))
        .ok_or_else(|| "expected a pattern and a number, such as 'Wood*=0'".into())
}

pub fn part_weight(text: &str) -> Parsed<(Selection, f32)> {
    let (parts, weight) = weight(text)?;
    Ok((selection(&parts)?, weight))
}

pub fn selection(text: &str) -> Parsed<Selection> {
    Ok(match text.split_once(':') {
        Some(("material", pattern)) => Selection::Material(pattern.into()),
        Some(("node", pattern)) => Selection::Node(pattern.into()),
        Some(("part", point)) => Selection::Part(numbers(point, "a point, such as part:1,2,0.5")?),
        Some(("box", corners)) => {
            let [a, b, c, x, y, z] = numbers(corners, "two corners, such as box:0,1,0,1,2,0.5")?;
            Selection::Within([[a, b, c], [x, y, z]])
        }
        _ => Selection::Material(text.into()),
    })
}

pub fn budget(text: &str) -> Parsed<Budget> {
    let parsed = match text.trim().strip_suffix('%') {
        Some(more) => number(more).ok().filter(|&more| more >= 0.0).map(Budget::ExtraPercent),
        None => text.trim().parse().ok().filter(|_| !text.contains('+')).map(Budget::Triangles),
    };
    parsed.ok_or_else(|| {
        "expected the triangles in all, such as 7000, or a percentage more, such as +15%".into()
    })
}

/// An emitter other than a sphere, as it is typed: its amount, and what is not to be the default.
#[derive(Clone, Default)]
pub struct Shaper {
    amount: f32,
    from: Option<Vec3>,
    to: Option<Vec3>,
    toward: Option<Vec3>,
    radius: Option<f32>,
    reach: Option<f32>,
}

pub fn shaper(text: &str) -> Parsed<Shaper> {
    let mut fields = text.split(':');
    let mut shaper =
        Shaper { amount: number(fields.next().unwrap_or_default())?, ..Shaper::default() };
    for field in fields {
        let point = |value: &str| numbers(value, "three numbers, such as 1,0,0").map(Vec3::from);
        match field.split_once('=') {
            Some(("from" | "at", value)) => shaper.from = Some(point(value)?),
            Some(("to", value)) => shaper.to = Some(point(value)?),
            Some(("toward", value)) => shaper.toward = Some(point(value)?),
            Some(("radius", value)) => shaper.radius = Some(number(value)?),
            Some(("reach", value)) => shaper.reach = Some(number(value)?),
            _ => {
                return Err(format!(
                    "`{field}` is none of at=, from=, to=, toward=, radius= and reach="
                ));
            }
        }
    }
    match (shaper.radius, shaper.reach) {
        (Some(radius), Some(reach)) if !(radius > 0.0 && reach >= radius) => {
            Err("the radius must be above 0, and the reach at least as large".into())
        }
        _ => Ok(shaper),
    }
}

impl Shaper {
    /// Fills in the rest from an emitter that suits the model.
    pub fn emitter(&self, mut fitted: Emitter) -> Parsed<Emitter> {
        let kind = fitted.kind;
        if self.toward.is_some() && !kind.needs_direction() {
            return Err(format!("--{kind} goes no way, so leave out toward="));
        }
        let most = kind.strengths().end().to_degrees().floor();
        if kind.is_angle() && self.amount.abs() > most {
            return Err(format!(
                "--{kind} is {}, but may be at most {most} degrees each way",
                self.amount
            ));
        }
        let start = self.from.unwrap_or(fitted.position.into());
        let usual_end = Vec3::from(fitted.position) + Vec3::from(fitted.axis);
        fitted.axis = match self.to {
            Some(end) => end - start,
            // It keeps the usual direction, and ends at the same height.
            None if fitted.kind != EmitterKind::Push => {
                (usual_end - start).project_onto(fitted.axis.into())
            }
            None => Vec3::ZERO,
        }
        .into();
        fitted.position = start.into();
        fitted.direction = self.toward.map_or(fitted.direction, Into::into);
        fitted.strength =
            if fitted.kind.is_angle() { self.amount.to_radians() } else { self.amount };
        if let Some(radius) = self.radius.or(self.reach.map(|reach| 0.5 * reach)) {
            fitted.radius = radius;
            fitted.range_multiplier = self.reach.map_or(2.0, |reach| reach / radius);
        }
        Ok(fitted)
    }
}
