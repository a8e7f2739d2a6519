// Browsers load no module and start no worker for a page that is opened as a file. This script is no module, so it runs.

document.getElementById("unserved")?.toggleAttribute("hidden", location.protocol !== "file:");
