/** The sample server: an embedded engine with a shop, its pipelines, their locks and a backup. */
@NullMarked
package dev.steward.sandbox;

import org.jspecify.annotations.NullMarked;
