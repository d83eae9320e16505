/** Rules about names, addresses and bytes on the wire. Nothing here opens a connection. */
@NullMarked
package dev.rivumi.gateway.net;

import org.jspecify.annotations.NullMarked;
