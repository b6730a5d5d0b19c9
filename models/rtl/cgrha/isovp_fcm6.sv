// The product of two polynomials of six coefficients, on 18 multipliers: a two-point FCM whose
// even, odd and cross kernels are three-point FCMs. It takes operands in every cycle, and its
// eleven coefficients follow live_i[0] by six cycles.
module isovp_fcm6 #(
  parameter int  Bits    = 64,
  localparam int SumBits = 2 * Bits + 3
) (
  input  logic                  clk_i,
  input  logic [5:0]            live_i,  // Bit k: operands came k cycles ago.
  input  logic [6*Bits-1:0]     x_i,
  input  logic [6*Bits-1:0]     y_i,
  output logic [11*SumBits-1:0] z_o
);

  localparam int OperandBits = Bits + 2;

  // Kernel 0 has the even coefficients, kernel 1 the odd ones, and kernel 2 their sums.
  function automatic logic [OperandBits-1:0] point(
    input logic [2*Bits-1:0] pair, input int kernel
  );
    point = (kernel != 1 ? OperandBits'(pair[0 +: Bits]) : '0) +
            (kernel != 0 ? OperandBits'(pair[Bits +: Bits]) : '0);
  endfunction

  for (genvar kernel = 0; kernel < 3; kernel++) begin : g_kernel
    // One product for each point, and one for the sums of each pair of points.
    for (genvar t = 0; t < 6; t++) begin : g_product
      localparam int J = isovp_falu_pkg::pair_high(t);
      localparam int I = t - isovp_falu_pkg::pair_count(J);

      logic [OperandBits-1:0]   x_q, y_q;
      logic [2*OperandBits-1:0] full;
      logic [SumBits-1:0]       p;
      logic                     unused_top;

      always_ff @(posedge clk_i) begin
        if (live_i[0]) begin
          x_q <= point(x_i[2*J*Bits +: 2*Bits], kernel) +
                 (I < J ? point(x_i[2*I*Bits +: 2*Bits], kernel) : '0);
          y_q <= point(y_i[2*J*Bits +: 2*Bits], kernel) +
                 (I < J ? point(y_i[2*I*Bits +: 2*Bits], kernel) : '0);
        end
      end

      isovp_fcm_product #(.Bits(OperandBits)) u_product (
        .clk_i, .live_i(live_i[3:1]), .x_i(x_q), .y_i(y_q), .product_o(full)
      );

      // The results fit SumBits, so all that leads to them may wrap round.
      assign {unused_top, p} = full;
    end

    logic [SumBits-1:0] p0, p01, p1, p02, p12, p2;
    logic [SumBits-1:0] c0_q, c1_q, c2_q, c3_q, c4_q;
    wire  [SumBits-1:0] c[5];

    assign {p0, p01, p1}  = {g_product[0].p, g_product[1].p, g_product[2].p};
    assign {p02, p12, p2} = {g_product[3].p, g_product[4].p, g_product[5].p};

    always_ff @(posedge clk_i) begin
      if (live_i[4]) begin
        c0_q <= p0;
        c1_q <= p01 - p0 - p1;
        c2_q <= p02 - p0 - p2 + p1;
        c3_q <= p12 - p1 - p2;
        c4_q <= p2;
      end
    end

    assign {c[0], c[1], c[2], c[3], c[4]} = {c0_q, c1_q, c2_q, c3_q, c4_q};
  end

  for (genvar k = 0; k < 11; k++) begin : g_coefficient
    localparam int I = isovp_falu_pkg::min(k / 2, 4), Before = isovp_falu_pkg::max(k / 2 - 1, 0);

    always_ff @(posedge clk_i) begin
      if (live_i[5]) begin
        z_o[k*SumBits +: SumBits] <=
            k % 2 == 1 ? g_kernel[2].c[I] - g_kernel[0].c[I] - g_kernel[1].c[I]
                       : (k < 10 ? g_kernel[0].c[I] : '0) + (k > 0 ? g_kernel[1].c[Before] : '0);
      end
    end
  end

endmodule
