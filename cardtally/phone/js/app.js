// The phone app is the page, and a panel of its own.

import "./panel.js";
import "../../web/js/main.js";
