//! The files that `cairn render` writes.

use crate::{BOTH_DIMENSIONS, cairn, folder_with, stderr, stdout};

#[test]
fn a_png_has_the_asked_size_and_shows_the_last_step() {
    let folder = folder_with(BOTH_DIMENSIONS);
    let [early, again, late] = [5, 5, 60].map(|steps| {
        stdout(cairn(&folder, &format!("render scene.json --steps {steps} --width 99 --height 40 -o out.png")));
        std::fs::read(folder.path().join("out.png")).unwrap()
    });
    assert_eq!((&early[1..4], &early[16..24]), (&b"PNG"[..], &[0, 0, 0, 99, 0, 0, 0, 40][..]));
    assert!(early == again && early != late);
}

#[test]
fn a_gif_has_a_frame_for_every_second_step() {
    let folder = folder_with(BOTH_DIMENSIONS);
    stdout(cairn(&folder, "render scene.json --steps 20 --width 64 --height 32 -o out.GIF"));
    let decoder = gif::Decoder::new(std::fs::File::open(folder.path().join("out.GIF")).unwrap()).unwrap();
    assert_eq!((decoder.width(), decoder.height(), decoder.into_iter().map(Result::unwrap).count()), (64, 32, 11));
}

#[test]
fn an_output_that_cannot_be_written_gives_status_1_and_leaves_nothing_behind() {
    let folder = folder_with(BOTH_DIMENSIONS);
    std::fs::create_dir(folder.path().join("taken.png")).unwrap();
    for output in ["nowhere/out.gif", "taken.png"] {
        let message =
            stderr(cairn(&folder, &format!("render scene.json --steps 1 --width 16 --height 16 -o {output}")), 1);
        assert!(message.starts_with(&format!("error: cannot write {output}: ")), "{message}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}
