/** What a restore means for the pipelines that write the restored tables. */
@NullMarked
package dev.steward.restore.pipeline;

import org.jspecify.annotations.NullMarked;
