/** The system's keychain on Linux, macOS and Windows. */
@NullMarked
package dev.steward.keychain;

import org.jspecify.annotations.NullMarked;
