// The geometry of the reconfigurable units of Tian, Wu, Feng, Zhang and Wang.
//
// They have twelve lanes, one for each digit. A prime of up to six digits is wide, and its digits
// may be twice as long as those of a narrow one. So the lower six lanes are wide too.
package isovp_cgrha_pkg;

  // Only one family of units is built at a time.
  // verilator lint_off UNUSEDPARAM

  localparam int Lanes     = 12;
  localparam int WideLanes = 6;

  // A lane crosses module ports, and stands in isovp_pkg's tables, in a slot of this size.
  localparam int Slot      = 128;
  localparam int LanesBits = Lanes * Slot;
  localparam int TableRow  = 16 * Slot;  // The slots of one prime.

  localparam int Interval    = 3;    // Of the multiplier.
  localparam int IntegerBits = 768;  // Of an integer in the host's memory.

  // verilator lint_on UNUSEDPARAM

endpackage
