//! Render passes and the images that they draw into.

use super::owned::{Handle, Kept, Owned};
use super::{Error, Gpu, Image};
use ash::vk;
use glam::UVec2;
use std::sync::Arc;

/// The attachments of a pass, in the order that a [`Framebuffer`] takes them: the colour image,
/// the depth image, then, with several samples, the resolved colour and the resolved depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PassDesc {
    /// The format of the colour image, if there is one.
    pub color: Option<vk::Format>,
    /// The format of the depth image, if there is one. It is cleared to 0, the far end.
    pub depth: Option<vk::Format>,
    /// Samples in each pixel.
    pub samples: u32,
    /// How many layers are drawn at once, by multiview.
    pub views: u32,
    /// Draws over what the colour image holds, which must be in [`Use::Color`](super::Use::Color).
    /// Otherwise it is cleared, whatever its last use.
    pub load: bool,
    /// Keeps the depth after the pass, resolved if there are several samples.
    pub keep_depth: bool,
}

impl PassDesc {
    /// One cleared colour image, with one sample and one view.
    pub fn color(format: vk::Format) -> Self {
        let color = Some(format);
        Self { color, depth: None, samples: 1, views: 1, load: false, keep_depth: false }
    }
}

/// A render pass of one subpass. It waits for earlier uses of its images. Clones share it.
#[derive(Clone)]
pub struct Pass {
    pub(super) owned: Arc<Owned>,
    pub(super) raw: vk::RenderPass,
    desc: PassDesc,
    attachments: usize,
}

impl Pass {
    /// Makes one. Keeping multisampled depth needs [`Gpu::resolves_depth`].
    pub fn new(gpu: &Gpu, desc: PassDesc) -> Result<Self, Error> {
        use vk::{AttachmentLoadOp as Load, AttachmentStoreOp as Store, ImageLayout as Layout};
        const COLOR: Layout = Layout::COLOR_ATTACHMENT_OPTIMAL;
        const DEPTH: Layout = Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL;

        let mut attachments = Vec::new();
        let mut attach = |format, samples, load, store, layout| {
            attachments.push(
                vk::AttachmentDescription2::default()
                    .format(format)
                    .samples(vk::SampleCountFlags::from_raw(samples))
                    .load_op(load)
                    .store_op(if store { Store::STORE } else { Store::DONT_CARE })
                    .stencil_load_op(Load::DONT_CARE)
                    .stencil_store_op(Store::DONT_CARE)
                    .initial_layout(if load == Load::LOAD { layout } else { Layout::UNDEFINED })
                    .final_layout(layout),
            );
            let index = attachments.len() as u32 - 1;
            vk::AttachmentReference2::default().attachment(index).layout(layout)
        };
        let (samples, single) = (desc.samples, desc.samples == 1);
        let load = if desc.load { Load::LOAD } else { Load::CLEAR };
        let color = desc.color.map(|format| attach(format, samples, load, single, COLOR));
        let store = single && desc.keep_depth;
        let depth = desc.depth.map(|format| attach(format, samples, Load::CLEAR, store, DEPTH));
        let resolved = desc.color.filter(|_| !single);
        let resolved = resolved.map(|format| attach(format, 1, Load::DONT_CARE, true, COLOR));
        let resolved_depth = desc.depth.filter(|_| !single && desc.keep_depth);
        let resolved_depth = resolved_depth.map(|it| attach(it, 1, Load::DONT_CARE, true, DEPTH));

        let view_mask = if desc.views > 1 { (1 << desc.views) - 1 } else { 0 };
        let mut depth_resolve = vk::SubpassDescriptionDepthStencilResolve::default()
            .depth_resolve_mode(vk::ResolveModeFlags::SAMPLE_ZERO)
            .stencil_resolve_mode(vk::ResolveModeFlags::SAMPLE_ZERO);
        let mut subpass = vk::SubpassDescription2::default()
            .view_mask(view_mask)
            .color_attachments(color.as_slice());
        if let Some(depth) = &depth {
            subpass = subpass.depth_stencil_attachment(depth);
        }
        if let Some(resolved) = &resolved {
            subpass = subpass.resolve_attachments(std::slice::from_ref(resolved));
        }
        if let Some(resolved) = &resolved_depth {
            depth_resolve = depth_resolve.depth_stencil_resolve_attachment(resolved);
            subpass = subpass.push_next(&mut depth_resolve);
        }
        let (subpasses, dependencies, masks) = ([subpass], [after_earlier_uses()], [view_mask]);
        let info = vk::RenderPassCreateInfo2::default()
            .attachments(&attachments)
            .subpasses(&subpasses)
            .dependencies(&dependencies)
            .correlated_view_masks(&masks[..usize::from(desc.views > 1)]);
        // SAFETY: every reference names an attachment, and all are still in scope.
        let raw = unsafe { gpu.passes().create_render_pass2(&info, None) }?;
        let owned = Arc::new(Owned::new(gpu, Handle::Pass(raw)));
        Ok(Self { owned, raw, desc, attachments: attachments.len() })
    }

    /// Its attachments.
    pub fn desc(&self) -> &PassDesc {
        &self.desc
    }
}

fn after_earlier_uses() -> vk::SubpassDependency2<'static> {
    use vk::{AccessFlags as Access, PipelineStageFlags as Stage};
    let stages =
        Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS | Stage::COLOR_ATTACHMENT_OUTPUT;
    let writes = Access::COLOR_ATTACHMENT_WRITE | Access::DEPTH_STENCIL_ATTACHMENT_WRITE;
    let reads = Access::COLOR_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_READ;
    vk::SubpassDependency2::default()
        .src_subpass(vk::SUBPASS_EXTERNAL)
        .src_stage_mask(stages | Stage::FRAGMENT_SHADER | Stage::TRANSFER)
        .src_access_mask(writes | Access::TRANSFER_WRITE)
        .dst_stage_mask(stages)
        .dst_access_mask(writes | reads)
}

/// A pass with its images, which it keeps alive.
pub struct Framebuffer {
    pub(super) owned: Arc<Owned>,
    pub(super) raw: vk::Framebuffer,
    pub(super) pass: Pass,
    size: UVec2,
}

impl Framebuffer {
    /// Gives a pass its images, in the order that [`PassDesc`] names.
    ///
    /// # Panics
    /// If there are too few or too many.
    pub fn new(pass: &Pass, images: &[&Image]) -> Result<Self, Error> {
        assert_eq!(images.len(), pass.attachments, "the images do not match {:?}", pass.desc);
        let size = images.iter().fold(UVec2::MAX, |size, image| size.min(image.size()));
        let views: Vec<_> = images.iter().map(|image| image.view).collect();
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(pass.raw)
            .attachments(&views)
            .width(size.x)
            .height(size.y)
            .layers(1);
        let gpu = &pass.owned.gpu;
        // SAFETY: the pass and the views are alive, and are kept.
        let raw = unsafe { gpu.device().create_framebuffer(&info, None) }?;
        let parts = images.iter().map(|it| it.owned.clone()).chain([pass.owned.clone() as Kept]);
        let owned = Arc::new(Owned::new(gpu, Handle::Framebuffer(raw)).keeping(parts));
        Ok(Self { owned, raw, pass: pass.clone(), size })
    }

    /// The size of its smallest image.
    pub fn size(&self) -> UVec2 {
        self.size
    }
}
