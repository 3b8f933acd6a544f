//! The egui integration: it feeds winit's events to egui and draws egui's output with wgpu.

use std::sync::Arc;

use glam::{DVec2, UVec2};
use web_time::Instant;
use winit::event::WindowEvent;
use winit::window::Window;

use crate::gpu::{Gpu, Timer};

pub struct Gui {
    window: Arc<Window>,
    state: egui_winit::State,
    renderer: egui_wgpu::Renderer,
    started: Instant,
    next_repaint: Option<Instant>,
}

impl Gui {
    pub fn new(gpu: &Gpu, window: Arc<Window>, format: wgpu::TextureFormat) -> Self {
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        context.global_style_mut(|style| {
            style.visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::from_gray(205);
            style.visuals.widgets.inactive.fg_stroke.color = egui::Color32::from_gray(225);
        });
        context.options_mut(|options| {
            options.zoom_with_keyboard = false;
            // egui times a click by the frames that it spans, so in a slow scene a quick one would count as a long press.
            options.input_options.max_click_duration = f64::INFINITY;
        });
        let (scale, longest) = (window.scale_factor() as f32, gpu.device.limits().max_texture_dimension_2d as usize);
        let state = egui_winit::State::new(context, egui::ViewportId::ROOT, &window, Some(scale), None, Some(longest));
        let renderer = egui_wgpu::Renderer::new(&gpu.device, format, Default::default());
        Self { window, state, renderer, started: Instant::now(), next_repaint: None }
    }

    /// When egui wants to be drawn again, for an animation or a tooltip.
    pub fn next_repaint(&self) -> Option<Instant> {
        self.next_repaint
    }

    pub fn handle_event(&mut self, event: &WindowEvent) {
        _ = self.state.on_window_event(&self.window, event);
    }

    /// Whether egui wants the keyboard, as it does while a number is being typed.
    pub fn wants_keys(&self) -> bool {
        self.state.egui_ctx().egui_wants_keyboard_input()
    }

    /// Whether a click at this physical pixel belongs to the GUI. While a menu is open, every click does.
    pub fn covers(&self, pixel: DVec2) -> bool {
        let context = self.state.egui_ctx();
        let [x, y] = (pixel.as_vec2() / context.pixels_per_point()).into();
        let layer = context.layer_id_at(egui::pos2(x, y));
        layer.is_some_and(|layer| layer.order != egui::Order::Background) || egui::Popup::is_any_open(context)
    }

    /// Replaces egui-winit's `take_egui_input`, which asks the window for its size. Under X11, that makes winit panic
    /// if the window has just been destroyed.
    fn take_input(&mut self, size: UVec2) -> egui::RawInput {
        let scale = self.window.scale_factor() as f32;
        let points = size.as_vec2() / (scale * self.state.egui_ctx().zoom_factor());
        let input = self.state.egui_input_mut();
        input.time = Some(self.started.elapsed().as_secs_f64());
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points.to_array().into()));
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
        input.take()
    }

    /// Lays out the widgets that `show` adds, and submits a pass that draws them over `target`.
    pub fn draw(&mut self, gpu: &Gpu, target: &wgpu::TextureView, size: UVec2, show: impl FnMut(&mut egui::Ui)) {
        let context = self.state.egui_ctx().clone();
        let mut output = context.run_ui(self.take_input(size), show);
        self.state.handle_platform_output(&self.window, output.platform_output);
        let delay = output.viewport_output.get(&egui::ViewportId::ROOT).map(|viewport| viewport.repaint_delay);
        self.next_repaint = delay.and_then(|delay| Instant::now().checked_add(delay));

        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| self.renderer.update_texture(&gpu.device, &gpu.queue, id, change));
        }
        let meshes = context.tessellate(output.shapes, output.pixels_per_point);
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: size.into(), pixels_per_point: output.pixels_per_point };
        gpu.submit(|encoder| {
            // This returns command buffers only for paint callbacks, and the GUI uses none.
            self.renderer.update_buffers(&gpu.device, &gpu.queue, encoder, &meshes, &screen);
            let mut pass = Timer::off().render_pass(encoder, "panel", target, wgpu::LoadOp::Load).forget_lifetime();
            self.renderer.render(&mut pass, &meshes, &screen);
        });
        output.textures_delta.free.drain().for_each(|id| self.renderer.free_texture(&id));
    }
}
