// The kinds of block that belong to one view, by the name of their class in svm_core/views/.

import { answerForm } from "#js/sidebar/answer-form.js";
import { featureSwitches } from "#js/sidebar/feature-switches.js";
import { gallery } from "#js/sidebar/gallery.js";
import { pinTable } from "#js/sidebar/pin-table.js";
import { linkButton } from "#js/sidebar/point-form.js";
import { pointTable } from "#js/sidebar/point-table.js";
import { settingsMap } from "#js/sidebar/settings-map.js";
import { space } from "#js/sidebar/space.js";
import { TABLE_BLOCKS } from "#js/sidebar/table-blocks.js";

/** @type {Record<string, BlockKind>} */
export const VIEW_BLOCKS = {
  AnswerForm: answerForm,
  FeatureSwitches: featureSwitches,
  Gallery: gallery,
  LinkButton: linkButton,
  PinTable: pinTable,
  PointTable: pointTable,
  SettingsMap: settingsMap,
  Space: space,
  ...TABLE_BLOCKS,
};
