//! The pages, as a person uses them.
//!
//! `webdriver` starts a browser and gives it commands, `user` makes a person's actions of those, and `page` adds what
//! is particular to our page. That is the server's page, or the static one if `FEWEST_SITE` names its folder, which `host`
//! then serves. The other modules are tests, by subject.

mod chromium;
mod drawing;
mod exported;
mod firefox;
mod host;
mod keeping;
mod nets;
mod page;
mod phone;
mod playing;
mod random;
mod site;
mod solving;
mod user;
mod webdriver;
