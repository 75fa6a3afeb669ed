use ferrofx::Grain;

use crate::support::*;

#[test]
fn grain_moves_stays_within_its_amount_and_keeps_the_mean() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [64; 2]);
    let mut grain = Grain::new(gpu.context(), 0.2).unwrap();
    assert_refused(grain.set_amount(f32::NAN), &["amount"]);
    let [first, second] = [(); 2].map(|()| {
        canvas.prepare(&canvas.input(front_camera()), |frame, view| grain.prepare(frame, view));
        canvas.draw(|pass, view| {
            canvas.wall(pass, 1.0, 0.1, [0.5, 2.0, 0.0]);
            grain.draw(pass, view);
        })
    });
    assert_near(first.iter().map(|pixel| pixel[0]).sum::<f32>() / 4096.0, 0.5, 0.003);
    assert!(first.iter().all(|pixel| (pixel[1] - 2.0).abs() < 0.405 && pixel[2..] == [0.0, 1.0]));
    assert!(difference(&first, &second) > 0.03);
}
