/** How a layer above the API hands its own choices to a tool that explores them. Not API. */
@NullMarked
package io.jfabric.choice;

import org.jspecify.annotations.NullMarked;
