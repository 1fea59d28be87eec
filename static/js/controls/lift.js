export { featureSwitches } from "#js/sidebar/feature-switches.js";
export const attachLifted = () => {};
