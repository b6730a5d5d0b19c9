// M-U2N, Algorithm 6 of Tian, Wu and Wang: from radix R to the fully reduced binary integer.
//
// It is Horner's rule on a sum S of binary digits. Round i = 1 .. n-1 takes in one more digit of
// the operand, and its steps j = 0 .. i-1 compute (carried, S_j) = S_j * R + carried, two cycles
// each. The result is there n(n-1) + 2 cycles after start_i, a cycle before the paper's, and stays
// until the cycle after the next start_i.
module isovp_converter #(
  parameter int           Digits     = 12,
  parameter int           DigitBits  = 63,
  parameter logic [127:0] Radix      = isovp_falu_pkg::DefaultRadix,
  parameter int           WrapWeight = 3
) (
  input  logic                        clk_i,
  input  logic                        rst_ni,
  input  logic                        start_i,
  input  logic                        abandon_i,
  input  logic [Digits*DigitBits-1:0] a_i,       // Digit k is [k*DigitBits +: DigitBits].
  output logic [Digits*DigitBits-1:0] result_o   // The same packing: a plain integer.
);

  localparam int Top       = Digits - 1;
  localparam int IndexBits = $clog2(Digits);
  localparam int Twos      = isovp_falu_pkg::trailing_zeros(Radix);

  // The digits of p.
  localparam logic [DigitBits-1:0] FullDigit    = DigitBits'(Radix - 128'd1);
  localparam logic [DigitBits-1:0] FullTopDigit = DigitBits'(Radix / 128'(WrapWeight) - 128'd1);

  // Not an enum, because Icarus 11 corrupts one that is compared in a continuous assignment.
  localparam logic [1:0] Idle       = 2'd0;
  localparam logic [1:0] Multiply   = 2'd1;
  localparam logic [1:0] Accumulate = 2'd2;
  localparam logic [1:0] Reduce     = 2'd3;  // Turns p into 0.

  logic [1:0]           state_q;
  logic [IndexBits-1:0] round_q, step_q;
  logic                 last_step;

  assign last_step = step_q + 1'b1 == round_q;

  always_ff @(posedge clk_i) begin
    if (!rst_ni || abandon_i) begin
      state_q <= Idle;
    end else if (start_i) begin
      state_q <= Multiply;
      round_q <= IndexBits'(1);
      step_q  <= '0;
    end else begin
      case (state_q)
        Multiply: state_q <= Accumulate;
        Accumulate: begin
          state_q <= last_step && round_q == IndexBits'(Top) ? Reduce : Multiply;
          if (last_step) round_q <= round_q + 1'b1;
          step_q  <= last_step ? '0 : step_q + 1'b1;
        end
        default: state_q <= Idle;
      endcase
    end
  end

  logic [Top*DigitBits-1:0]    pending_q;  // The digits not yet taken in; the next is on top.
  logic [DigitBits-1:0]        carried_q, low, high;
  logic                        is_p_q;     // Every digit so far was that of p.
  logic [2*DigitBits-Twos-1:0] product;
  wire  [DigitBits-1:0]        sum[Digits];

  // The radix's zero bits need no multiplier.
  isovp_constant_product #(
    .Width(DigitBits), .Constant(Radix >> Twos), .ProductBits(2 * DigitBits - Twos)
  ) u_product (
    .clk_i, .enable_i(state_q == Multiply), .x_i(sum[step_q]), .product_o(product)
  );

  assign {high, low} = ((2 * DigitBits)'(product) << Twos) + (2 * DigitBits)'(carried_q);

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      pending_q <= a_i[Top*DigitBits-1:0];
      is_p_q    <= a_i[Top*DigitBits +: DigitBits] == FullTopDigit;
    end else if (state_q == Multiply && step_q == '0) begin
      pending_q <= pending_q << DigitBits;
      carried_q <= pending_q[Top*DigitBits-1 -: DigitBits];
      is_p_q    <= is_p_q && pending_q[Top*DigitBits-1 -: DigitBits] == FullDigit;
    end else if (state_q == Accumulate) begin
      carried_q <= high;
    end
  end

  for (genvar k = 0; k < Digits; k++) begin : g_digit
    logic [DigitBits-1:0] sum_q;

    always_ff @(posedge clk_i) begin
      if (k == 0 && start_i) begin
        sum_q <= a_i[Top*DigitBits +: DigitBits];
      end else if (state_q == Reduce && is_p_q) begin
        sum_q <= '0;
      end else if (state_q == Accumulate) begin
        // Digit k is written by step k, and begins as the carry out of round k.
        if (k < Top && step_q == IndexBits'(k)) sum_q <= low;
        else if (k > 0 && round_q == IndexBits'(k)) sum_q <= high;
      end
    end

    assign sum[k] = sum_q;
    assign result_o[k*DigitBits +: DigitBits] = sum_q;
  end

endmodule
