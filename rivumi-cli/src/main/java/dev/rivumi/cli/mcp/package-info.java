/** The MCP server: one client's sandbox and runs, over standard input and output. */
@NullMarked
package dev.rivumi.cli.mcp;

import org.jspecify.annotations.NullMarked;
