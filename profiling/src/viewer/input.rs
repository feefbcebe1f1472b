//! Hands the window's events to egui at a pace that it can follow.
//!
//! egui sees no drag in a press, a move and a release that all fall in one frame. Slow frames would
//! lose them, just when the user reaches for a slider to make the frames faster.

use egui::{Context, Event, RawInput, ViewportId};
use winit::window::Window;

use crate::Gpu;

pub struct Input {
    pub state: egui_winit::State,
    held_back: Vec<Event>,
}

impl Input {
    pub fn new(gpu: &Gpu, context: Context, window: &Window) -> Self {
        // A click now spans two frames, however long they take.
        context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        let largest = gpu.device.limits().max_texture_dimension_2d as usize;
        let state = egui_winit::State::new(context, ViewportId::ROOT, window, None, None, Some(largest));
        Self { state, held_back: Vec::new() }
    }

    /// One frame's input.
    pub fn take(&mut self, window: &Window) -> RawInput {
        let mut input = self.state.take_egui_input(window);
        self.held_back.append(&mut input.events);
        input.events = self.held_back.drain(..frame_length(&self.held_back)).collect();
        input
    }
}

/// A press ends a frame's events, and a release begins the next frame's.
fn frame_length(events: &[Event]) -> usize {
    let end = |(index, event): (usize, &Event)| match event {
        Event::PointerButton { pressed: true, .. } => Some(index + 1),
        Event::PointerButton { pressed: false, .. } if index > 0 => Some(index),
        _ => None,
    };
    events.iter().enumerate().find_map(end).unwrap_or(events.len())
}
