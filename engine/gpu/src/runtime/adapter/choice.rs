//! Chooses an adapter from a list, by what the host and the environment variables ask for.

use rollick_core::Adapter;
use rollick_core::message::Failure;
use wgpu::DeviceType;

const NVIDIA: u32 = 0x10de;

/// What a host asks of an adapter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Choice {
    /// The adapter that the user named, if any.
    pub wanted: Wanted,
    /// Fail rather than open a software adapter, after a lost device too.
    pub needs_gpu: bool,
}

/// A way to name an adapter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Wanted {
    /// The one that `WGPU_ADAPTER_NAME` or `CUDA_VISIBLE_DEVICES` names, or else the fastest.
    #[default]
    Any,
    /// Its place in the list of adapters.
    Number(usize),
    /// Part of its name, or its PCI address, or the start of its UUID.
    Name(&'static str),
}

/// One card, as one back end sees it.
#[derive(Clone, Debug)]
pub struct Listed {
    /// Equal cards have equal descriptions, since they give the same bits.
    pub adapter: Adapter,
    /// Its PCI address, such as `0000:01:00.0`.
    pub bus: Option<String>,
    /// As `nvidia-smi -L` prints it. Only Vulkan tells it.
    pub uuid: Option<String>,
    /// The values of `ROLLICK_TUNING` that it can run.
    pub tunings: Vec<&'static str>,
    pub(super) vendor: u32,
    pub(super) kind: DeviceType,
}

/// The environment variables that have a say in the choice.
#[derive(Default)]
pub(super) struct Variables {
    wgpu_adapter_name: Option<String>,
    cuda_visible_devices: Option<String>,
}

impl Variables {
    pub(super) fn read() -> Self {
        Self {
            wgpu_adapter_name: std::env::var("WGPU_ADAPTER_NAME").ok(),
            cuda_visible_devices: std::env::var("CUDA_VISIBLE_DEVICES").ok(),
        }
    }
}

/// On Direct3D 12, wgpu finds an address by the card's model, so equal cards all get the first's.
pub(super) fn without_false_addresses(mut listed: Vec<Listed>) -> Vec<Listed> {
    let is_direct3d = |one: &Listed| one.adapter.backend == "dx12";
    let buses: Vec<_> =
        listed.iter().filter(|one| is_direct3d(one)).filter_map(|one| one.bus.clone()).collect();
    for one in listed.iter_mut().filter(|one| is_direct3d(one)) {
        one.bus.take_if(|bus| buses.iter().filter(|other| *other == bus).count() > 1);
    }
    listed
}

impl Listed {
    fn answers_to(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        self.adapter.name.to_lowercase().contains(&name)
            || name.contains(':') && self.bus.as_ref().is_some_and(|bus| is_address(bus, &name))
            || self.has_uuid(&name)
    }

    fn has_uuid(&self, start: &str) -> bool {
        let start = start.to_lowercase();
        start.starts_with("gpu-")
            && self.uuid.as_ref().is_some_and(|uuid| uuid.to_lowercase().starts_with(&start))
    }

    /// Lower is faster, as a rule.
    fn rank(&self) -> u8 {
        match self.kind {
            DeviceType::DiscreteGpu => 0,
            DeviceType::IntegratedGpu => 1,
            DeviceType::Other => 2,
            DeviceType::VirtualGpu => 3,
            DeviceType::Cpu => 4,
        }
    }
}

/// `lspci` leaves an address's domain out, and `nvidia-smi` pads it to eight digits.
fn is_address(bus: &str, name: &str) -> bool {
    bus.ends_with(name) || name.strip_prefix("0000") == Some(bus)
}

/// A number or a name outranks `CUDA_VISIBLE_DEVICES`, which still decides between equal names.
pub(super) fn choose(
    listed: &[Listed],
    choice: Choice,
    variables: &Variables,
) -> Result<usize, Failure> {
    if listed.is_empty() {
        return Err(Failure::NoAdapter);
    }
    let refuse = |cause: String| Failure::NoSuchAdapter(format!("{cause}. {}", there_are(listed)));
    let visible = variables.cuda_visible_devices.as_deref();
    let allotted = visible.map(|visible| allotted(listed, visible));
    let place = |number: usize| allotted.as_ref()?.iter().position(|&card| card == number);
    let is_hidden = |number: usize| {
        visible.is_some() && listed[number].vendor == NVIDIA && place(number).is_none()
    };
    let best = |fits: &dyn Fn(usize) -> bool| {
        (0..listed.len()).filter(|&number| fits(number)).min_by_key(|&number| {
            (is_hidden(number), place(number).unwrap_or(usize::MAX), listed[number].rank())
        })
    };
    let named = |name: &str, source: &str| {
        best(&|number| listed[number].answers_to(name))
            .ok_or_else(|| refuse(format!("no adapter matches `{name}`, which {source} asks for")))
    };

    let name = variables.wgpu_adapter_name.as_deref().filter(|name| !name.is_empty());
    let number = match (choice.wanted, name) {
        (Wanted::Number(number), _) if number < listed.len() => number,
        (Wanted::Number(number), _) => return Err(refuse(format!("there is no adapter {number}"))),
        (Wanted::Name(name), _) => named(name, "`--adapter`")?,
        (Wanted::Any, Some(name)) => named(name, "WGPU_ADAPTER_NAME")?,
        (Wanted::Any, None) => {
            let visible = visible.unwrap_or_default();
            // Any other card would be someone else's, and the CPU would be a silent loss.
            let is_missing = names_a_card(visible)
                && allotted.as_ref().is_some_and(Vec::is_empty)
                && listed.iter().any(|one| one.vendor == NVIDIA);
            best(&|number| !is_hidden(number)).filter(|_| !is_missing).ok_or_else(|| {
                refuse(format!(
                    "CUDA_VISIBLE_DEVICES is `{visible}`, which names none of the cards here. \
                     Change it, or choose with `--adapter`"
                ))
            })?
        }
    };
    if choice.needs_gpu && listed[number].adapter.software {
        return Err(refuse(format!(
            "a GPU is required, and adapter {number} runs on the CPU. Check that the GPU's driver \
             is installed, on Linux with its Vulkan part, and that CUDA_VISIBLE_DEVICES allows it"
        )));
    }
    Ok(number)
}

/// Schedulers hide every card with an empty value, `-1` or a word such as `NoDevFiles`.
fn names_a_card(visible: &str) -> bool {
    let first = visible.split(',').next().unwrap_or_default().trim();
    first.parse::<usize>().is_ok() || first.starts_with("GPU-") || first.starts_with("MIG-")
}

/// The adapters that `CUDA_VISIBLE_DEVICES` names. As in CUDA, an unknown entry ends the list.
fn allotted(listed: &[Listed], visible: &str) -> Vec<usize> {
    let cards = nvidia_cards(listed);
    let find = |entry: &str| match entry.parse::<usize>() {
        Ok(index) => cards.get(index).copied(),
        Err(_) => cards.iter().copied().find(|&card| listed[card].has_uuid(entry)),
    };
    visible.split(',').map(str::trim).map_while(find).collect()
}

/// One adapter for each card, by PCI address, which is how `nvidia-smi`, Ray and Slurm count them.
fn nvidia_cards(listed: &[Listed]) -> Vec<usize> {
    let seen_by = |backend: &str| -> Vec<usize> {
        let is_card = |one: &Listed| one.vendor == NVIDIA && one.adapter.backend == backend;
        (0..listed.len()).filter(|&number| is_card(&listed[number])).collect()
    };
    let mut cards = Some(seen_by("vulkan"))
        .filter(|cards| !cards.is_empty())
        .unwrap_or_else(|| seen_by("dx12"));
    cards.sort_by_key(|&card| &listed[card].bus);
    // A card is listed once for each Vulkan driver that is installed for it.
    cards.dedup_by(|one, other| {
        listed[*one].bus.is_some() && listed[*one].bus == listed[*other].bus
    });
    cards
}

fn there_are(listed: &[Listed]) -> String {
    let line = |(number, one): (usize, &Listed)| {
        let Adapter { name, backend, .. } = &one.adapter;
        let bus = one.bus.as_ref().map(|bus| format!(" at {bus}")).unwrap_or_default();
        format!("\n  {number}: {name} ({backend}){bus}")
    };
    format!("The adapters are:{}", listed.iter().enumerate().map(line).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(name: &str, vendor: u32, kind: DeviceType, backend: &str, bus: u8) -> Listed {
        let (software, driver) = (kind == DeviceType::Cpu, String::new());
        Listed {
            adapter: Adapter { name: name.into(), backend: backend.into(), driver, software },
            bus: (bus > 0).then(|| format!("0000:{bus:02x}:00.0")),
            uuid: (backend == "vulkan").then(|| format!("GPU-{bus:02x}abcdef-0123")),
            tunings: Vec::new(),
            vendor,
            kind,
        }
    }

    fn card(backend: &str, bus: u8) -> Listed {
        listed("NVIDIA RTX 4090", NVIDIA, DeviceType::DiscreteGpu, backend, bus)
    }

    fn lavapipe() -> Listed {
        listed("llvmpipe", 0x10005, DeviceType::Cpu, "vulkan", 0)
    }

    fn integrated() -> Listed {
        listed("Intel Iris", 0x8086, DeviceType::IntegratedGpu, "vulkan", 0)
    }

    /// Three equal cards, out of their addresses' order.
    fn node() -> Vec<Listed> {
        vec![lavapipe(), card("vulkan", 0xc1), card("vulkan", 0x0a), card("vulkan", 0x41)]
    }

    fn pick(listed: &[Listed], wanted: Wanted, visible: Option<&str>) -> Result<usize, String> {
        let variables =
            Variables { cuda_visible_devices: visible.map(Into::into), ..Variables::default() };
        choose(listed, Choice { wanted, needs_gpu: false }, &variables)
            .map_err(|failure| failure.to_string())
    }

    fn allot(listed: &[Listed], visible: &str) -> Result<usize, String> {
        pick(listed, Wanted::Any, Some(visible))
    }

    #[test]
    fn a_discrete_card_comes_before_an_integrated_one_and_that_before_software() {
        let all = [lavapipe(), integrated(), card("vulkan", 1), card("dx12", 1)];
        assert_eq!(
            [4, 2, 1].map(|count| pick(&all[..count], Wanted::Any, None)),
            [2, 1, 0].map(Ok)
        );
    }

    #[test]
    fn equal_cards_are_told_apart_by_number_address_or_uuid() {
        let names = ["0000:41:00.0", "41:00.0", "00000000:41:00.0", "GPU-41AB"];
        for wanted in names.map(Wanted::Name).into_iter().chain([Wanted::Number(3)]) {
            assert_eq!(pick(&node(), wanted, None), Ok(3), "{wanted:?}");
        }
    }

    #[test]
    fn a_wrong_number_or_name_is_refused_with_the_list() {
        for wanted in [Wanted::Number(4), Wanted::Name("radeon")] {
            let refusal = pick(&node(), wanted, None).unwrap_err();
            assert!(refusal.contains("3: NVIDIA RTX 4090 (vulkan) at 0000:41:00.0"), "{refusal}");
        }
    }

    #[test]
    fn cuda_counts_nvidia_cards_by_address_and_the_first_entry_is_taken() {
        let values = ["0", "1", "2", "2,0", " 1, 7", "GPU-c1abcdef-0123", "GPU-0a,GPU-41"];
        assert_eq!(values.map(|visible| allot(&node(), visible)), [2, 3, 1, 1, 3, 1, 2].map(Ok));
    }

    #[test]
    fn a_card_that_is_listed_twice_counts_once() {
        let two_back_ends =
            [card("vulkan", 1), card("vulkan", 2), card("dx12", 1), card("dx12", 2)];
        let two_drivers = [card("vulkan", 1), card("vulkan", 2), card("vulkan", 1)];
        for listed in [&two_back_ends[..], &two_drivers] {
            assert_eq!(allot(listed, "1"), Ok(1));
            assert!(allot(listed, "2").is_err());
        }
    }

    #[test]
    fn equal_cards_that_direct3d_gives_one_address_stay_two() {
        let listed = without_false_addresses(vec![card("dx12", 1), card("dx12", 1)]);
        assert!(listed.iter().all(|one| one.bus.is_none()));
        assert_eq!(allot(&listed, "1"), Ok(1));
    }

    #[test]
    fn an_empty_value_hides_only_nvidia_cards() {
        for visible in ["", "-1", "NoDevFiles"] {
            assert_eq!(allot(&node(), visible), Ok(0));
            assert_eq!(allot(&[card("vulkan", 1), integrated()], visible), Ok(1));
            assert!(allot(&node()[1..], visible).unwrap_err().contains("CUDA_VISIBLE_DEVICES"));
        }
    }

    #[test]
    fn a_card_that_was_allotted_and_is_missing_is_not_replaced() {
        for visible in ["3", "7,0", "GPU-ff", "MIG-0aabcdef"] {
            assert!(allot(&node(), visible).unwrap_err().contains(visible));
        }
    }

    #[test]
    fn without_nvidia_cards_the_variable_has_no_say() {
        assert_eq!(allot(&[lavapipe(), integrated()], "3"), Ok(1));
    }

    #[test]
    fn a_name_takes_the_allotted_card_among_its_matches_and_a_number_outranks_the_variable() {
        assert_eq!(pick(&node(), Wanted::Name("4090"), Some("1")), Ok(3));
        assert_eq!(pick(&node(), Wanted::Name("LLVM"), Some("1")), Ok(0));
        assert_eq!(pick(&node(), Wanted::Number(1), Some("1")), Ok(1));
    }

    #[test]
    fn where_a_gpu_is_needed_software_is_refused() {
        let choice = Choice { needs_gpu: true, ..Choice::default() };
        assert_eq!(choose(&node(), choice, &Variables::default()), Ok(1));
        let hidden = Variables { cuda_visible_devices: Some("".into()), ..Variables::default() };
        let refusal = choose(&node(), choice, &hidden).unwrap_err().to_string();
        assert!(refusal.contains("a GPU is required"), "{refusal}");
    }
}
