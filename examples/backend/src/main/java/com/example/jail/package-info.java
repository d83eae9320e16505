/** An example of a sandbox backend: bubblewrap with no limits, mounts or listing. */
@NullMarked
package com.example.jail;

import org.jspecify.annotations.NullMarked;
