// The codes of the word of Su and Bai's accelerator, as docs/qmm.md lists them.
package isovp_qmm_pkg;

  // Only one family of units is built at a time.
  // verilator lint_off UNUSEDPARAM

  localparam logic [2:0] LoadAndStart = 3'd1;
  localparam logic [2:0] Load         = 3'd2;
  localparam logic [2:0] StoreOne     = 3'd3;
  localparam logic [2:0] StoreTwo     = 3'd4;

  localparam logic [2:0] WholeSum            = 3'd1;  // Whole: of F_p².
  localparam logic [2:0] WholeDifference     = 3'd2;
  localparam logic [2:0] Sum                 = 3'd3;
  localparam logic [2:0] Difference          = 3'd4;
  localparam logic [2:0] ButterflySum        = 3'd5;
  localparam logic [2:0] ButterflyDifference = 3'd6;

  localparam logic [1:0] WholeProduct = 2'd1;
  localparam logic [1:0] WholeSquare  = 2'd2;
  localparam logic [1:0] Product      = 2'd3;

  localparam logic [1:0] Adder      = 2'd0;
  localparam logic [1:0] Multiplier = 2'd1;
  localparam logic [1:0] Converter  = 2'd2;
  localparam logic [1:0] Selector   = 2'd3;

  localparam logic [1:0] Return = 2'd1;
  localparam logic [1:0] NoFlow = 2'd3;

  // verilator lint_on UNUSEDPARAM

endpackage
