/** What a host holds requests to. */
@NullMarked
package dev.rivumi.runtime.policy;

import org.jspecify.annotations.NullMarked;
