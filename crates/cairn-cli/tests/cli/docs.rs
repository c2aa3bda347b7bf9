//! The examples in the manual work.

use crate::{cairn, folder_with, repository, stderr, stdout};
use std::path::Path;

/// The fenced blocks of a page that are marked with this language.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(repository().join("docs").join(page)).unwrap().replace('\r', "");
    let fenced = text.split("```").skip(1).step_by(2);
    let blocks: Vec<_> =
        fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).map(String::from).collect();
    assert!(!blocks.is_empty());
    blocks
}

#[test]
fn the_scenes_in_the_format_manual_run() {
    for scene in blocks("scenes.md", "json") {
        assert!(stdout(cairn(&folder_with(&scene), "run scene.json --steps 60")).starts_with("Played 60 steps"));
    }
}

#[test]
fn the_ron_scene_in_the_format_manual_is_valid() {
    let folder = folder_with("");
    std::fs::write(folder.path().join("scene.ron"), &blocks("scenes.md", "ron")[0]).unwrap();
    assert_eq!(stdout(cairn(&folder, "check scene.ron")), "scene.ron is valid: 1 entity\n");
}

#[test]
fn the_scenes_in_the_import_manual_run() {
    let (folder, scenes) = (folder_with(""), blocks("import.md", "json"));
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("hammer.json", blocks("scenes.md", "json").iter().find(|scene| scene.contains("hammer")).unwrap());
    write("level.obj", "o Ground\nv 0 0 9\nv 9 0 0\nv -9 0 -9\nf 1 2 3\no Rock\nv 0 1 0\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
    for scene in scenes {
        write("scene.json", &scene);
        assert!(stdout(cairn(&folder, "run scene.json --steps 60")).starts_with("Played 60 steps"));
    }
}

#[test]
fn the_message_in_the_format_manual_is_what_check_prints() {
    let scene = blocks("scenes.md", "json")[0].replace("12.5", "-1");
    assert_eq!(stderr(cairn(&folder_with(&scene), "check scene.json"), 1), blocks("scenes.md", "text")[0]);
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        std::fs::copy(from, to).unwrap();
        return;
    }
    std::fs::create_dir(to).unwrap();
    from.read_dir().unwrap().map(Result::unwrap).for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())));
}

#[test]
fn the_commands_in_the_command_manual_succeed() {
    let folder = tempfile::tempdir().unwrap();
    copy(&repository().join("scenes"), &folder.path().join("scenes"));
    for line in blocks("cli.md", "sh").concat().lines() {
        assert!(!stdout(cairn(&folder, line.strip_prefix("cairn ").unwrap())).is_empty(), "{line}");
    }
}
