pub fn run(_: crate::config::Config, _: Option<secrecy::SecretString>) -> crate::error::Result<()> {
    Ok(())
}
