//! Has lavapipe use 512-bit vectors, which are up to twice as fast. Only a variable can ask for them, and it
//! reads that again for each shader, so the variable must stay set.

use std::env;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

const WIDTH: &str = "LP_NATIVE_VECTOR_WIDTH";
/// Mesa 22 is five times slower with them.
const FIRST_MESA: u32 = 26;

static ALLOWED: AtomicBool = AtomicBool::new(cfg!(test));

pub(super) fn allow() {
    ALLOWED.store(true, Ordering::Relaxed);
}

/// Lists the adapters by `list`, and again if lavapipe was first asked for wider vectors. They are the same for the
/// whole process, since lavapipe keeps one width for all of its devices.
pub(super) fn at_its_widest(list: impl Fn() -> Vec<wgpu::Adapter>) -> Vec<wgpu::Adapter> {
    static FIRST: Once = Once::new();
    let mut listed = None;
    FIRST.call_once(|| {
        let all = list();
        let infos = Vec::from_iter(all.iter().map(wgpu::Adapter::get_info));
        let may = ALLOWED.load(Ordering::Relaxed) && is_x86_feature_detected!("avx512vl");
        if !may || env::var_os(WIDTH).is_some() || !would_gain(&infos) {
            return listed = Some(all);
        }
        drop(all);
        // SAFETY: Rust's own readers of variables take a lock. The driver is idle: no device is open yet, and other
        // threads that want one wait for `FIRST`. A process that allows this has no other thread that reads variables.
        #[allow(unsafe_code)]
        unsafe {
            env::set_var(WIDTH, "512");
        }
    });
    listed.unwrap_or_else(list)
}

/// A machine with a GPU is left as it is, since it does not train on lavapipe.
fn would_gain(adapters: &[wgpu::AdapterInfo]) -> bool {
    let is_recent = |info: &wgpu::AdapterInfo| {
        let major = info.driver_info.strip_prefix("Mesa ").and_then(|rest| rest.split('.').next());
        info.driver == "llvmpipe" && major.and_then(|major| major.parse().ok()) >= Some(FIRST_MESA)
    };
    adapters.iter().any(is_recent)
        && adapters.iter().all(|info| info.device_type == wgpu::DeviceType::Cpu)
}

#[cfg(test)]
mod tests {
    use wgpu::{AdapterInfo, Backend, DeviceType};

    use super::*;

    fn adapter(kind: DeviceType, driver: &str, version: &str) -> AdapterInfo {
        let (driver, driver_info) = (driver.into(), version.into());
        AdapterInfo { driver, driver_info, ..AdapterInfo::new(kind, Backend::Vulkan) }
    }

    #[test]
    fn only_a_recent_lavapipe_on_a_machine_with_no_gpu_is_widened() {
        let lavapipe = |version| adapter(DeviceType::Cpu, "llvmpipe", version);
        let recent = || lavapipe("Mesa 26.2.3 (LLVM 23.1.1)");
        let swiftshader = || adapter(DeviceType::Cpu, "SwiftShader driver", "");
        assert!(would_gain(&[recent()]));
        assert!(would_gain(&[swiftshader(), lavapipe("Mesa 27.0.0-devel (git-0123456789)")]));
        assert!(!would_gain(&[lavapipe("Mesa 22.3.6 (LLVM 15.0.6)")]));
        assert!(!would_gain(&[lavapipe("")]));
        assert!(!would_gain(&[swiftshader()]));
        assert!(!would_gain(&[]));
        assert!(!would_gain(&[recent(), adapter(DeviceType::DiscreteGpu, "radv", "Mesa 26.2.3")]));
    }
}
