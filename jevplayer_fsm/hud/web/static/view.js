// The 3D view alone, for OBS. Where that cannot be drawn, the map of the journey stands in.

import { byId } from "./dom.js";
import { mountJourney, mountScene } from "./scene.js";

const [scene, map] = [byId("scene"), byId("map")];
mountScene(scene);
mountJourney(map);
new MutationObserver(() => {
  map.hidden = scene.classList.contains("showing");
}).observe(scene, { attributeFilter: ["class"] });
