/** Where bytes are kept: objects under keys, and local files that are private and survive a crash. */
@NullMarked
package dev.steward.storage;

import org.jspecify.annotations.NullMarked;
