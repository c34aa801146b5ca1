/** Certificates: checking the server's, and showing the client's. */
@NullMarked
package dev.steward.tls;

import org.jspecify.annotations.NullMarked;
