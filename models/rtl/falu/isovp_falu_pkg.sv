// Constants and elaboration-time arithmetic of the field arithmetic unit.
package isovp_falu_pkg;

  // Only one family of units is built at a time.
  // verilator lint_off UNUSEDPARAM

  // Result codes of the instruction word's select field.
  localparam logic [2:0] SelectAdd     = 3'd0;
  localparam logic [2:0] SelectSub     = 3'd1;
  localparam logic [2:0] SelectMul     = 3'd2;
  localparam logic [2:0] SelectConvert = 3'd3;

  // SIKEp751's radix 2^31 * 3^20, every module's default.
  localparam logic [127:0] DefaultRadix = 128'd3486784401 << 31;

  // One DSP block multiplies this many bits by isovp_pkg::DspLongBits.
  localparam int DspShortBits = 17;

  // Limbs cross module ports in slots of this size. Synthesis drops the padding, and a compiled
  // simulator is spared the shifts of a dense packing.
  localparam int SlotBits = 32;

  function automatic int min(input int a, input int b);
    min = a < b ? a : b;
  endfunction

  function automatic int max(input int a, input int b);
    max = a > b ? a : b;
  endfunction

  function automatic int ceil_div(input int a, input int b);
    ceil_div = (a + b - 1) / b;
  endfunction

  function automatic int bit_length(input logic [127:0] value);
    bit_length = 0;
    for (int i = 0; i < 128; i = i + 1) if (value[i]) bit_length = i + 1;
  endfunction

  function automatic int trailing_zeros(input logic [127:0] value);
    trailing_zeros = 0;
    for (int i = 127; i >= 0; i = i - 1) if (value[i]) trailing_zeros = i;
  endfunction

  // The pairs i <= j of `ways` things are numbered (0,0), (0,1), (1,1), (0,2), ...
  function automatic int pair_count(input int ways);
    pair_count = ways * (ways + 1) / 2;
  endfunction

  function automatic int pair_index(input int i, input int j);
    pair_index = i < j ? j * (j + 1) / 2 + i : i * (i + 1) / 2 + j;
  endfunction

  // The j of a pair's index.
  function automatic int pair_high(input int index);
    pair_high = 0;
    while ((pair_high + 1) * (pair_high + 2) / 2 <= index) pair_high = pair_high + 1;
  endfunction

  // The fast convolution has a level for each prime factor of the digit count, least first. Level
  // l holds block_count(l) problems of block_size(l) digits: for 12 digits, 1 of 12, 3 of 6, 9 of 3
  // and 54 of 1. Each function factors anew, since Icarus lets none of them call another.
  function automatic int level_count(input int digits);
    int size;
    size = digits;
    level_count = 0;
    for (int ways = 2; ways <= digits; ways = ways + 1) begin
      while (size % ways == 0) begin
        size = size / ways;
        level_count = level_count + 1;
      end
    end
  endfunction

  function automatic int block_size(input int digits, input int level);
    int ways;
    ways = 2;
    block_size = digits;
    // Some tools evaluate generate branches that are not taken, and so ask beyond the last level.
    for (int l = 0; l < level && block_size > 1; l = l + 1) begin
      while (block_size % ways != 0) ways = ways + 1;
      block_size = block_size / ways;
    end
  endfunction

  function automatic int block_count(input int digits, input int level);
    int size, ways;
    size = digits;
    ways = 2;
    block_count = 1;
    for (int l = 0; l < level; l = l + 1) begin
      while (size % ways != 0) ways = ways + 1;
      size = size / ways;
      block_count = block_count * ways * (ways + 1) / 2;
    end
  endfunction

  // verilator lint_on UNUSEDPARAM

endpackage
