//! A card's temperature, power and clock, from NVIDIA's NVML or Linux's hwmon.

use std::path::{Path, PathBuf};

use nvml_wrapper::Nvml;
use nvml_wrapper::bitmasks::device::ThrottleReasons;
use nvml_wrapper::enum_wrappers::device::{Clock, TemperatureSensor};

use super::report::{Adapter, Readings};

const NVIDIA: u32 = 0x10de;
/// The throttle reasons that count as a slowdown. The power cap is left out because a healthy card reaches it under
/// full load, and `HW_SLOWDOWN` because an ordinary change of clock also sets it.
const SLOWDOWNS: ThrottleReasons = ThrottleReasons::SW_THERMAL_SLOWDOWN
    .union(ThrottleReasons::HW_THERMAL_SLOWDOWN)
    .union(ThrottleReasons::HW_POWER_BRAKE_SLOWDOWN);

pub enum Sensors {
    Nvml(Box<Nvml>, Option<String>),
    Hwmon(PathBuf),
    None,
}

impl Sensors {
    pub fn of(adapter: &Adapter) -> Self {
        let nvml = (adapter.vendor_id == NVIDIA).then(Nvml::init).and_then(Result::ok);
        match (nvml, &adapter.pci_bus_id) {
            (Some(nvml), id) => Self::Nvml(Box::new(nvml), id.clone()),
            (None, Some(id)) => Self::under(&Path::new("/sys/bus/pci/devices").join(id)),
            (None, None) => Self::None,
        }
    }

    fn under(device: &Path) -> Self {
        let first = device.join("hwmon").read_dir().ok().and_then(|mut folders| folders.next()?.ok());
        first.map_or(Self::None, |folder| Self::Hwmon(folder.path()))
    }

    pub fn read(&self) -> Readings {
        match self {
            Self::Nvml(nvml, id) => read_nvml(nvml, id.as_deref()).unwrap_or_default(),
            Self::Hwmon(folder) => {
                let read = |name: &str, per_unit: f64| {
                    Some(std::fs::read_to_string(folder.join(name)).ok()?.trim().parse::<f64>().ok()? / per_unit)
                };
                Readings {
                    celsius: read("temp1_input", 1e3),
                    watts: read("power1_average", 1e6).or_else(|| read("power1_input", 1e6)),
                    clock_mhz: read("freq1_input", 1e6),
                    slowed: None,
                }
            }
            Self::None => Readings::default(),
        }
    }
}

fn read_nvml(nvml: &Nvml, pci_bus_id: Option<&str>) -> Option<Readings> {
    let card = match pci_bus_id {
        Some(id) => nvml.device_by_pci_bus_id(id).ok()?,
        // Without a PCI address, the card can only be identified if it is the only one.
        None => nvml.device_by_index(0).ok().filter(|_| nvml.device_count().is_ok_and(|count| count == 1))?,
    };
    Some(Readings {
        celsius: card.temperature(TemperatureSensor::Gpu).ok().map(f64::from),
        watts: card.power_usage().ok().map(|milliwatts| f64::from(milliwatts) / 1e3),
        clock_mhz: card.clock_info(Clock::Graphics).ok().map(f64::from),
        slowed: card.current_throttle_reasons().ok().map(|reasons| reasons.intersects(SLOWDOWNS)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hwmon_is_read_in_its_own_units_and_what_it_lacks_is_none() {
        let device = tempfile::tempdir().unwrap();
        assert_eq!(Sensors::under(device.path()).read(), Readings::default());
        let folder = device.path().join("hwmon/hwmon3");
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("temp1_input"), "71500\n").unwrap();
        std::fs::write(folder.join("power1_input"), "212000000\n").unwrap();
        let expected = Readings { celsius: Some(71.5), watts: Some(212.0), ..Readings::default() };
        assert_eq!(Sensors::under(device.path()).read(), expected);
    }
}
