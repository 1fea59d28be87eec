// The kinds of block in the Columns and Predict views.
import { columnList } from "#js/sidebar/column-list.js";
import { queryForm } from "#js/sidebar/query-form.js";
import { REQUEST_BLOCKS } from "#js/sidebar/requesting.js";

export const TABLE_BLOCKS = { ColumnList: columnList, QueryForm: queryForm, ...REQUEST_BLOCKS };
