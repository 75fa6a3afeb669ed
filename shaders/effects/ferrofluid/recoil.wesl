// What the liquid does to the colliders and magnets. Without the feature `impulses` it is nothing.

@if(impulses) import package::particles::units::STEP;
@if(impulses) import package::solids::ledger::{close_ledger, credit, open_ledger};
@if(impulses) import package::particles::colliders::collider::{arm_to, colliders};
import super::magnets::Magnetism;
@if(impulses) import super::magnets::{
    MAX_MAGNETS, magnets, pull_of, strongest_source, surface_count, surface_pulls,
};
@if(impulses) import package::particles::colliders::touches::{touch_count, touches};
import entry::StepParams;
@if(impulses) import entry::forces;

// Every lane of the workgroup must call this before any `push_back`, and `end_recoil` after.
@if(impulses)
fn begin_recoil(lane: u32) {
    open_ledger(lane);
}

@if(impulses)
fn end_recoil(lane: u32) {
    close_ledger(lane);
}

// Gives each collider and magnet the opposite of what it gave a particle.
@if(impulses)
fn push_back(step: StepParams, slot: u32, position: vec3f, magnetism: Magnetism) {
    // What a pull of 1 has added to the particle's velocity.
    let gain = STEP * step.damping * magnetism.share;
    let colliding = touch_count + surface_count;
    // The forces between moments turn the liquid, and the magnet that aligns those is turned back.
    var untwist = -STEP * step.damping * forces[arrayLength(&forces) / 2u + slot].xyz;
    // One loop, so that `credit` is compiled once.
    for (var turn = 0u; turn < colliding + step.magnet_count; turn++) {
        var account = turn - colliding;
        var push = vec3f(0.0);
        var arm = vec3f(0.0);
        if turn >= colliding {
            push = gain * pull_of(magnets[account], position, magnetism.induced, step.magnetism);
            arm = position - magnets[account].position;
        } else {
            var index = 0u;
            if turn < touch_count {
                index = touches[turn].collider;
                push = touches[turn].push;
            } else {
                index = surface_pulls[turn - touch_count].collider;
                push = gain * surface_pulls[turn - touch_count].pull;
            }
            account = MAX_MAGNETS + index;
            arm = arm_to(colliders[index], position, step.ago);
        }
        let aligns = account == strongest_source;
        credit(account, -push, cross(push, arm) + select(vec3f(0.0), untwist, aligns));
        untwist = select(untwist, vec3f(0.0), aligns);
    }
}

@if(!impulses)
fn begin_recoil(lane: u32) {}

@if(!impulses)
fn end_recoil(lane: u32) {}

@if(!impulses)
fn push_back(step: StepParams, slot: u32, position: vec3f, magnetism: Magnetism) {}
