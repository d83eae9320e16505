/** The one way in which the runtime records, creates and destroys a sandbox, and how it reaps the ones left over. */
@NullMarked
package dev.rivumi.runtime.sandboxes;

import org.jspecify.annotations.NullMarked;
