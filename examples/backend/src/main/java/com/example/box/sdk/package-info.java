/** Stands in for a cloud service and its vendor's client, with bubblewrap on this machine. */
@NullMarked
package com.example.box.sdk;

import org.jspecify.annotations.NullMarked;
