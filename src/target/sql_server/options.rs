//! Turns a connection string's settings for encryption, packets and time limits into the driver's.

use super::connection_string::{ConnectionString, invalid};
use crate::error::Result;
use std::time::Duration;
use tiberius::{Config, EncryptionLevel};

const SMALLEST_PACKET: u32 = 512;
const LARGEST_PACKET: u32 = 32_767;
const LARGEST_ENCRYPTED_PACKET: u32 = 16_383;
const USUAL_CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// What stands in for no limit.
const LONGEST_CONNECT_TIMEOUT: Duration = Duration::from_secs(3600);

/// Everything but the server and the login.
pub(super) fn driver_config(settings: &ConnectionString) -> Result<Config> {
    refuse_unsupported(settings)?;
    let mut config = Config::new();
    config.encryption(encryption(settings)?);
    set_trust(&mut config, settings)?;

    config.application_name(settings.text("Application Name").unwrap_or("Landfall"));
    if let Some(database) = settings.text("Database") {
        config.database(database);
    }
    if let Some(name) = settings.text("Workstation ID") {
        config.client_name(name);
    }
    config.multi_subnet_failover(settings.flag("MultiSubnetFailover")?);

    let packet_size = settings.number("Packet Size")?;
    let packet_size = packet_size.unwrap_or(LARGEST_ENCRYPTED_PACKET);
    config.packet_size(packet_size.clamp(SMALLEST_PACKET, LARGEST_PACKET));
    config.command_timeout(match settings.number("Command Timeout")? {
        None | Some(0) => None,
        Some(seconds) => Some(Duration::from_secs(seconds.into())),
    });
    Ok(config)
}

pub(super) fn encryption(settings: &ConnectionString) -> Result<EncryptionLevel> {
    match settings.word("Encrypt").as_deref() {
        None | Some("true" | "yes" | "1" | "mandatory") => Ok(EncryptionLevel::Required),
        Some("false" | "no" | "0" | "optional") => Ok(EncryptionLevel::Off),
        Some("strict") => Ok(EncryptionLevel::Strict),
        Some(_) => Err(invalid("Encrypt is Mandatory, Optional or Strict")),
    }
}

pub(super) fn connect_timeout(settings: &ConnectionString) -> Result<Duration> {
    Ok(match settings.number("Connect Timeout")? {
        None => USUAL_CONNECT_TIMEOUT,
        Some(0) => LONGEST_CONNECT_TIMEOUT,
        Some(seconds) => Duration::from_secs(seconds.into()),
    })
}

fn refuse_unsupported(settings: &ConnectionString) -> Result<()> {
    if let Some(intent) = settings.word("ApplicationIntent")
        && intent != "readwrite"
    {
        return Err(invalid("ApplicationIntent must be ReadWrite to load"));
    }
    if let Some(always_encrypted) = settings.word("Column Encryption Setting")
        && always_encrypted != "disabled"
    {
        return Err(invalid(
            "Always Encrypted (Column Encryption Setting) is not supported",
        ));
    }
    Ok(())
}

fn set_trust(config: &mut Config, settings: &ConnectionString) -> Result<()> {
    if let Some(name) = settings.text("HostNameInCertificate") {
        config.hostname_in_certificate(name);
    }
    let trusts_any = settings.flag("TrustServerCertificate")?;
    match settings.text("TrustServerCertificateCA") {
        Some(_) if trusts_any => {
            return Err(invalid(
                "give TrustServerCertificate or a certificate file, not both",
            ));
        }
        Some(path) => config.trust_cert_ca(path),
        None if trusts_any => config.trust_cert(),
        None => {}
    }
    Ok(())
}
