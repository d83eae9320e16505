/** Which of the host's files a sandbox sees: the system's toolchains, and neither the application nor a password. */
@NullMarked
package dev.rivumi.sandbox.local.view;

import org.jspecify.annotations.NullMarked;
