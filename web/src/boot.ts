// Unpacks the interface and runs it. The browser's own gunzip is asynchronous, and would let the page load without it.

import { gunzipSync } from "fflate";
import { decode } from "./base91.js";

const packed = document.getElementById("interface")?.textContent ?? "";
const script = document.createElement("script");
script.text = new TextDecoder().decode(gunzipSync(decode(packed)));
document.body.append(script);
