//! The editor's colours and spacing.

use eframe::egui::{self, Color32, CornerRadius, Stroke, vec2};

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub const ACCENT: Color32 = rgb(0x3d7edb);
pub const PLAYING: Color32 = rgb(0x3fb56b);
pub const FAULT: Color32 = rgb(0xff7b72);
pub const PANEL: Color32 = rgb(0x21252c);
pub const CARD: Color32 = rgb(0x292e37);
pub const BACKDROP: Color32 = rgb(0x2f3642);

pub const SOLID_OUTLINE: Color32 = rgb(0x5ee089);
pub const SENSOR_OUTLINE: Color32 = rgb(0xffb020);
pub const RAY: Color32 = rgb(0x00e5ff);
pub const RAY_HIT: Color32 = rgb(0xff2fd6);
pub const CONTACT: Color32 = rgb(0xff4545);
pub const JOINT: Color32 = rgb(0xf5f0dc);
pub const WATER: Color32 = rgb(0x3f97d4);
pub const AXES: [Color32; 3] = [rgb(0xf0605d), rgb(0x86cf4e), rgb(0x559cf5)];

pub const STATIC: Color32 = rgb(0x78828f);
pub const KINEMATIC: Color32 = rgb(0x9686d6);
pub const SLEEPING: Color32 = rgb(0x4d5f7d);
pub const TYRE: Color32 = rgb(0x33373d);
pub const DYNAMIC: [Color32; 6] =
    [rgb(0xe8684a), rgb(0xf4a259), rgb(0xf0cd62), rgb(0x3fae9c), rgb(0x4f95cf), rgb(0xd885b5)];

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        (style.spacing.item_spacing, style.spacing.button_padding) = (vec2(6.0, 5.0), vec2(7.0, 3.0));
        style.spacing.interact_size.y = 21.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, CARD, rgb(0x181b20));
        (visuals.selection.bg_fill, visuals.selection.stroke) = (ACCENT, Stroke::new(1.0, Color32::WHITE));
        (visuals.error_fg_color, visuals.slider_trailing_fill) = (FAULT, true);
        let widgets = &mut visuals.widgets;
        (widgets.noninteractive.fg_stroke.color, widgets.noninteractive.bg_stroke.color) =
            (rgb(0xaeb6c2), rgb(0x353b46));
        let states = [
            (&mut widgets.inactive, 0x383f4b),
            (&mut widgets.hovered, 0x485161),
            (&mut widgets.active, 0x556073),
            (&mut widgets.open, 0x485161),
        ];
        for (widget, fill) in states {
            (widget.bg_fill, widget.weak_bg_fill, widget.corner_radius) = (rgb(fill), rgb(fill), CornerRadius::same(4));
            widget.fg_stroke.color = rgb(0xe3e7ed);
        }
    });
}

/// Names a widget that shows no text of its own, for screen readers.
pub fn named(response: egui::Response, name: impl FnOnce() -> String) -> egui::Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name()));
    response
}
