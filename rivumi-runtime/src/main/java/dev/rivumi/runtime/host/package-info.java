/** What a host does around its runs: hold a lease, claim work, recover what others lost, and tell callers. */
@NullMarked
package dev.rivumi.runtime.host;

import org.jspecify.annotations.NullMarked;
