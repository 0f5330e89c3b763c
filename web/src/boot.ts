// Unpacks the interface and runs it. The browser's own gunzip is asynchronous, and would let the page load without it.

import { gunzipSync, strToU8 } from "fflate";

const packed = document.getElementById("interface")?.textContent ?? "";
const script = document.createElement("script");
script.text = new TextDecoder().decode(gunzipSync(strToU8(atob(packed), true)));
document.body.append(script);
