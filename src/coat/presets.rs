//! Coats to start from.

use glam::Vec3;

use super::{Coat, Pattern};

impl Coat {
    /// Short, dense and soft: the classic shell fur, and the cheapest to draw.
    pub const PLUSH: Self = Self {
        pattern: Pattern::Cells,
        length: 0.028,
        density: 420.0,
        thickness: 0.55,
        spread: 1.0,
        uneven: 0.0,
        comb: 0.0,
        clumping: 0.0,
        clump_size: 0.02,
        curl: 0.0,
        curl_turns: 1.0,
        guard_hairs: 0.0,
        undercoat: 1.0,
        root_shade: 0.62,
        tip_shade: 1.12,
        shade_exponent: 1.0,
        root_color: Vec3::ONE,
        tip_color: Vec3::ONE,
        bleach: 0.0,
        variation: 0.0,
        shine: 0.0,
        roughness: 0.95,
        rim: 0.0,
        self_shadow: 0.0,
        half_lambert: 0.0,
        droop: 0.35,
        sway: 0.25,
        gusts: 0.0,
        lag: 0.0,
        soak: 1.0,
        stone: 0.0,
        grain: 1.0,
        veins: 0.3,
    };

    /// Sleek and combed back, in fine locks under guard hairs.
    pub const FOX: Self = Self {
        length: 0.056,
        density: 340.0,
        thickness: 0.5,
        uneven: 0.3,
        comb: 0.45,
        clumping: 0.72,
        curl: 0.1,
        curl_turns: 0.6,
        guard_hairs: 0.5,
        undercoat: 0.85,
        root_shade: 0.6,
        tip_shade: 1.35,
        root_color: Vec3::new(0.85, 0.75, 0.7),
        tip_color: Vec3::new(1.1, 1.15, 1.15),
        variation: 0.6,
        shine: 0.4,
        roughness: 0.6,
        rim: 0.45,
        self_shadow: 0.2,
        half_lambert: 0.1,
        droop: 0.15,
        sway: 0.1,
        gusts: 0.5,
        lag: 0.5,
        ..Self::PLUSH
    };

    /// Thick, grey and grizzled.
    pub const WOLF: Self = Self {
        length: 0.075,
        density: 280.0,
        thickness: 0.52,
        uneven: 0.35,
        comb: 0.4,
        clumping: 0.65,
        clump_size: 0.024,
        curl: 0.08,
        curl_turns: 0.5,
        guard_hairs: 1.0,
        undercoat: 0.75,
        root_shade: 0.6,
        tip_shade: 1.1,
        root_color: Vec3::new(1.05, 0.98, 0.85),
        tip_color: Vec3::new(0.42, 0.42, 0.45),
        bleach: 0.93,
        variation: 1.0,
        shine: 0.3,
        roughness: 0.7,
        rim: 0.45,
        self_shadow: 0.2,
        half_lambert: 0.1,
        droop: 0.2,
        sway: 0.08,
        gusts: 0.45,
        lag: 0.5,
        ..Self::PLUSH
    };

    /// A fleece of round, crimped clumps.
    pub const WOOL: Self = Self {
        length: 0.07,
        density: 220.0,
        thickness: 0.68,
        spread: 0.6,
        uneven: 0.3,
        comb: 0.08,
        clumping: 0.65,
        clump_size: 0.042,
        curl: 0.2,
        curl_turns: 2.0,
        root_shade: 0.35,
        tip_shade: 1.35,
        shade_exponent: 0.9,
        root_color: Vec3::new(0.9, 0.75, 0.55),
        tip_color: Vec3::new(1.05, 1.03, 1.0),
        variation: 0.3,
        rim: 0.35,
        self_shadow: 0.15,
        half_lambert: 0.25,
        droop: 0.1,
        sway: 0.02,
        gusts: 0.05,
        lag: 0.15,
        ..Self::PLUSH
    };

    /// Long locks that hang and swing.
    pub const YAK: Self = Self {
        length: 0.19,
        density: 170.0,
        thickness: 0.58,
        uneven: 0.35,
        comb: 0.7,
        clumping: 0.85,
        clump_size: 0.04,
        curl: 0.1,
        curl_turns: 1.2,
        guard_hairs: 0.6,
        undercoat: 0.9,
        root_shade: 0.35,
        tip_shade: 1.5,
        root_color: Vec3::new(0.8, 0.75, 0.75),
        tip_color: Vec3::new(1.35, 1.3, 1.2),
        variation: 0.8,
        shine: 0.55,
        roughness: 0.55,
        rim: 0.4,
        self_shadow: 0.25,
        half_lambert: 0.2,
        droop: 0.25,
        sway: 0.06,
        gusts: 0.45,
        lag: 0.7,
        ..Self::PLUSH
    };

    /// A very short pile that glows at its edges.
    pub const VELVET: Self = Self {
        length: 0.004,
        density: 1200.0,
        thickness: 0.6,
        comb: 0.25,
        root_shade: 0.35,
        tip_shade: 1.1,
        variation: 0.15,
        shine: 0.25,
        roughness: 0.9,
        rim: 1.0,
        self_shadow: 0.2,
        half_lambert: 0.15,
        droop: 0.05,
        sway: 0.0,
        ..Self::PLUSH
    };

    /// Green blades, for a white or grey model.
    pub const GRASS: Self = Self {
        length: 0.11,
        density: 85.0,
        thickness: 0.42,
        spread: 0.8,
        uneven: 0.6,
        comb: 0.12,
        root_shade: 0.45,
        tip_shade: 1.5,
        root_color: Vec3::new(0.12, 0.18, 0.035),
        tip_color: Vec3::new(0.32, 0.42, 0.09),
        bleach: 1.0,
        variation: 0.7,
        shine: 0.15,
        roughness: 0.7,
        rim: 0.1,
        self_shadow: 0.1,
        half_lambert: 0.5,
        droop: 0.2,
        sway: 0.15,
        gusts: 0.8,
        soak: 0.25,
        ..Self::PLUSH
    };

    /// Green cushions, for a white or grey model.
    pub const MOSS: Self = Self {
        length: 0.018,
        density: 500.0,
        thickness: 0.7,
        spread: 0.5,
        uneven: 0.6,
        clumping: 0.55,
        clump_size: 0.022,
        root_shade: 0.35,
        tip_shade: 1.6,
        root_color: Vec3::new(0.08, 0.13, 0.02),
        tip_color: Vec3::new(0.2, 0.32, 0.04),
        bleach: 1.0,
        variation: 0.8,
        rim: 0.2,
        self_shadow: 0.1,
        half_lambert: 0.3,
        droop: 0.0,
        sway: 0.0,
        soak: 0.0,
        ..Self::PLUSH
    };

    /// Granite, with moss wherever the model has fur.
    pub const MOSSY_STONE: Self = Self {
        root_color: Vec3::new(0.05, 0.075, 0.012),
        tip_color: Vec3::new(0.14, 0.21, 0.025),
        bleach: 0.0,
        stone: 1.0,
        ..Self::MOSS
    };

    /// Bare granite, for any model.
    pub const STONE: Self = Self { length: 0.0, ..Self::MOSSY_STONE };

    /// Tufts of twisted yarn.
    pub const CARPET: Self = Self {
        length: 0.02,
        density: 600.0,
        thickness: 1.0,
        spread: 0.4,
        uneven: 0.2,
        clumping: 0.6,
        clump_size: 0.009,
        curl: 0.25,
        root_shade: 0.3,
        tip_shade: 1.25,
        variation: 0.35,
        rim: 0.15,
        self_shadow: 0.1,
        half_lambert: 0.2,
        droop: 0.1,
        sway: 0.0,
        ..Self::PLUSH
    };

    /// Every preset, by name.
    pub const PRESETS: &[(&str, Self)] = &[
        ("plush", Self::PLUSH),
        ("fox", Self::FOX),
        ("wolf", Self::WOLF),
        ("wool", Self::WOOL),
        ("yak", Self::YAK),
        ("velvet", Self::VELVET),
        ("grass", Self::GRASS),
        ("moss", Self::MOSS),
        ("carpet", Self::CARPET),
        ("mossy_stone", Self::MOSSY_STONE),
        ("stone", Self::STONE),
    ];
}
