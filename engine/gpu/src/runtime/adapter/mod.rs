//! Lists the adapters, describes them, and opens one.

mod choice;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod lavapipe;

use rollick_core::Adapter;
use rollick_core::message::Failure;
use wgpu::DeviceType;

pub use self::choice::{Choice, Listed, Wanted};
use self::choice::{Variables, choose, without_false_addresses};
use super::platform;
use super::tuning::Tuning;

/// What a tuning with a stripe needs.
pub(super) const STRIPE_FEATURES: wgpu::Features = wgpu::Features::SUBGROUP
    .union(wgpu::Features::SHADER_INT64)
    .union(wgpu::Features::PASSTHROUGH_SHADERS);

fn instance() -> wgpu::Instance {
    wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
}

/// They stay loaded until the result is dropped.
pub fn load_drivers() -> impl Sized {
    instance()
}

/// Lets lavapipe use wider vectors, if it is called before any adapter is listed. The variable that asks for them also
/// reaches OpenGL, in this process and in those that it starts, and Mesa 22's then crashes. So this is not for a
/// process with a window, or with other people's code.
pub fn allow_wide_vectors() {
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    lavapipe::allow();
}

async fn enumerate() -> Vec<wgpu::Adapter> {
    let list = || instance().enumerate_adapters(wgpu::Backends::all());
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    return lavapipe::at_its_widest(|| pollster::block_on(list()));
    #[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
    list().await
}

/// Every adapter, and the number of the one that is opened when none is asked for.
pub async fn adapters() -> (Vec<Listed>, Result<usize, Failure>) {
    let listed = list(&enumerate().await);
    let chosen = choose(&listed, Choice::default(), &Variables::read());
    (listed, chosen)
}

pub(crate) async fn open(choice: Choice) -> Result<wgpu::Adapter, Failure> {
    if platform::LISTS_ADAPTERS {
        let mut all = enumerate().await;
        return Ok(all.swap_remove(choose(&list(&all), choice, &Variables::read())?));
    }
    let power_preference = wgpu::PowerPreference::HighPerformance;
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    instance().request_adapter(&options).await.map_err(|_| Failure::NoAdapter)
}

/// The tuning that `ROLLICK_TUNING` names, or else the adapter's own.
pub(crate) fn tuning(adapter: &wgpu::Adapter) -> Result<Tuning, Failure> {
    match std::env::var("ROLLICK_TUNING") {
        Ok(name) if !name.is_empty() => Tuning::named(&name, stripe(adapter)),
        _ => Ok(own_tuning(adapter)),
    }
}

/// What a run file records. A tuning that is not the adapter's own changes the bits, so it is named.
pub(crate) fn describe(adapter: &wgpu::Adapter, device: &wgpu::Device, tuning: Tuning) -> Adapter {
    let mut described = describe_alone(adapter);
    if described.name.is_empty() {
        described.name = platform::name_of(device).unwrap_or_else(|| "WebGPU adapter".into());
    }
    let named = Tuning::NAMED.iter().find(|(_, other)| *other == tuning);
    if let Some((name, _)) = named.filter(|_| tuning != own_tuning(adapter)) {
        described.driver = format!("{} [tuning {name}]", described.driver).trim().into();
    }
    described
}

fn describe_alone(adapter: &wgpu::Adapter) -> Adapter {
    let info = adapter.get_info();
    Adapter {
        name: info.name,
        backend: info.backend.to_str().into(),
        driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
        software: info.device_type == DeviceType::Cpu,
    }
}

fn own_tuning(adapter: &wgpu::Adapter) -> Tuning {
    Tuning::of(&describe_alone(adapter), stripe(adapter))
}

/// The size of its subgroups if it can run the kernels of `nn/resident/` and `nn/banded/`, or else 0.
fn stripe(adapter: &wgpu::Adapter) -> u32 {
    let info = adapter.get_info();
    let suits = info.backend == wgpu::Backend::Vulkan
        && adapter.features().contains(STRIPE_FEATURES)
        && info.subgroup_min_size == info.subgroup_max_size;
    if suits { info.subgroup_min_size } else { 0 }
}

fn list(adapters: &[wgpu::Adapter]) -> Vec<Listed> {
    let listed = |adapter: &wgpu::Adapter| {
        let info = adapter.get_info();
        Listed {
            adapter: describe_alone(adapter),
            bus: Some(info.device_pci_bus_id).filter(|bus| !bus.is_empty()),
            uuid: uuid(adapter).map(|bytes| {
                let groups = [0..4, 4..6, 6..8, 8..10, 10..16].map(|at| hex::encode(&bytes[at]));
                format!("GPU-{}", groups.join("-"))
            }),
            tunings: Tuning::names(stripe(adapter)).collect(),
            vendor: info.vendor,
            kind: info.device_type,
        }
    };
    without_false_addresses(adapters.iter().map(listed).collect())
}

#[cfg(any(windows, target_os = "linux"))]
#[allow(unsafe_code)]
fn uuid(adapter: &wgpu::Adapter) -> Option<[u8; 16]> {
    use ash::vk;

    // SAFETY: the handles are only read, and `adapter` keeps them alive.
    let vulkan = unsafe { adapter.as_hal::<wgpu::hal::api::Vulkan>() }?;
    let instance = vulkan.shared_instance();
    let version = vulkan.physical_device_capabilities().properties().api_version;
    if version.min(instance.instance_api_version()) < vk::API_VERSION_1_1 {
        return None;
    }
    let (mut ids, card) = (vk::PhysicalDeviceIDProperties::default(), vulkan.raw_physical_device());
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut ids);
    // SAFETY: the card is this instance's, and both have Vulkan 1.1, which brought this query.
    unsafe { instance.raw_instance().get_physical_device_properties2(card, &mut properties) };
    Some(ids.device_uuid)
}

#[cfg(not(any(windows, target_os = "linux")))]
fn uuid(_: &wgpu::Adapter) -> Option<[u8; 16]> {
    None
}
