// Models of the ECP5's hard blocks, for which Yosys has none. They have only the modes that its
// synth_ecp5 uses: no pipeline registers, no resets, rising edges and no first content.

module MULT18X18D (
  input  logic A0, A1, A2, A3, A4, A5, A6, A7, A8, A9, A10, A11, A12, A13, A14, A15, A16, A17,
  input  logic B0, B1, B2, B3, B4, B5, B6, B7, B8, B9, B10, B11, B12, B13, B14, B15, B16, B17,
  input  logic C0, C1, C2, C3, C4, C5, C6, C7, C8, C9, C10, C11, C12, C13, C14, C15, C16, C17,
  input  logic SIGNEDA, SIGNEDB, SOURCEA, SOURCEB,
  output logic P0, P1, P2, P3, P4, P5, P6, P7, P8, P9, P10, P11, P12, P13, P14, P15, P16, P17, P18,
               P19, P20, P21, P22, P23, P24, P25, P26, P27, P28, P29, P30, P31, P32, P33, P34, P35
);
  logic [17:0] a, b;
  logic [35:0] p;

  assign a = {A17, A16, A15, A14, A13, A12, A11, A10, A9, A8, A7, A6, A5, A4, A3, A2, A1, A0};
  assign b = {B17, B16, B15, B14, B13, B12, B11, B10, B9, B8, B7, B6, B5, B4, B3, B2, B1, B0};
  assign p = {{18{SIGNEDA && a[17]}}, a} * {{18{SIGNEDB && b[17]}}, b};
  assign {P35, P34, P33, P32, P31, P30, P29, P28, P27, P26, P25, P24, P23, P22, P21, P20, P19, P18,
          P17, P16, P15, P14, P13, P12, P11, P10, P9, P8, P7, P6, P5, P4, P3, P2, P1, P0} = p;
endmodule

// At a width of 36, port A writes and port B reads, each with the data pins of both.
module DP16KD #(
  parameter int DATA_WIDTH_A = 18, DATA_WIDTH_B = 18,
  parameter     WRITEMODE_A = "NORMAL", WRITEMODE_B = "NORMAL", REGMODE_A = "", REGMODE_B = "",
  parameter     CLKAMUX = "", CLKBMUX = "", CSDECODE_A = "", CSDECODE_B = "",
  parameter     RESETMODE = "", ASYNC_RESET_RELEASE = "", GSR = ""
) (
  input  logic CLKA, CEA, OCEA, WEA, RSTA, CSA0, CSA1, CSA2,
  input  logic ADA0, ADA1, ADA2, ADA3, ADA4, ADA5, ADA6, ADA7, ADA8, ADA9, ADA10, ADA11, ADA12,
               ADA13,
  input  logic DIA0, DIA1, DIA2, DIA3, DIA4, DIA5, DIA6, DIA7, DIA8, DIA9, DIA10, DIA11, DIA12,
               DIA13, DIA14, DIA15, DIA16, DIA17,
  output logic DOA0, DOA1, DOA2, DOA3, DOA4, DOA5, DOA6, DOA7, DOA8, DOA9, DOA10, DOA11, DOA12,
               DOA13, DOA14, DOA15, DOA16, DOA17,
  input  logic CLKB, CEB, OCEB, WEB, RSTB, CSB0, CSB1, CSB2,
  input  logic ADB0, ADB1, ADB2, ADB3, ADB4, ADB5, ADB6, ADB7, ADB8, ADB9, ADB10, ADB11, ADB12,
               ADB13,
  input  logic DIB0, DIB1, DIB2, DIB3, DIB4, DIB5, DIB6, DIB7, DIB8, DIB9, DIB10, DIB11, DIB12,
               DIB13, DIB14, DIB15, DIB16, DIB17,
  output logic DOB0, DOB1, DOB2, DOB3, DOB4, DOB5, DOB6, DOB7, DOB8, DOB9, DOB10, DOB11, DOB12,
               DOB13, DOB14, DOB15, DOB16, DOB17
);
  logic [13:0] address_a, address_b;
  logic [17:0] in_a, in_b, out_a, out_b;
  logic [35:0] read_a, read_b;
  logic [8:0]  bytes[0:2047];

  assign address_a = {ADA13, ADA12, ADA11, ADA10, ADA9, ADA8, ADA7, ADA6, ADA5, ADA4, ADA3, ADA2,
              ADA1, ADA0};
  assign address_b = {ADB13, ADB12, ADB11, ADB10, ADB9, ADB8, ADB7, ADB6, ADB5, ADB4, ADB3, ADB2,
              ADB1, ADB0};
  assign in_a = {DIA17, DIA16, DIA15, DIA14, DIA13, DIA12, DIA11, DIA10, DIA9, DIA8, DIA7, DIA6,
              DIA5, DIA4, DIA3, DIA2, DIA1, DIA0};
  assign in_b = {DIB17, DIB16, DIB15, DIB14, DIB13, DIB12, DIB11, DIB10, DIB9, DIB8, DIB7, DIB6,
              DIB5, DIB4, DIB3, DIB2, DIB1, DIB0};
  assign {DOA17, DOA16, DOA15, DOA14, DOA13, DOA12, DOA11, DOA10, DOA9, DOA8, DOA7, DOA6, DOA5,
          DOA4, DOA3, DOA2, DOA1, DOA0} = out_a;
  assign {DOB17, DOB16, DOB15, DOB14, DOB13, DOB12, DOB11, DOB10, DOB9, DOB8, DOB7, DOB6, DOB5,
          DOB4, DOB3, DOB2, DOB1, DOB0} = out_b;
  assign {out_b, out_a} = DATA_WIDTH_B == 36 ? read_b : {read_b[17:0], read_a[17:0]};

  // An address counts data bits. Widths from 9 on have each byte's ninth bit too.
  function automatic logic [13:0] first_bit(logic [13:0] address, int width);
    return address & ~14'((width < 9 ? width : width / 9 * 8) - 1);
  endfunction

  function automatic logic [35:0] fetch(logic [13:0] address, int width);
    logic [13:0] first = first_bit(address, width);
    fetch = '0;
    for (int k = 0; 9 * k < width; k++) fetch[9*k +: 9] = bytes[first/8+k] >> first % 8;
    return fetch & ~({36{1'b1}} << width);
  endfunction

  // From a width of 18 on, the lowest bits of the address enable the bytes.
  task automatic store(logic [13:0] address, int width, logic [35:0] data);
    logic [13:0] first = first_bit(address, width);
    logic [8:0]  mask = ~(9'h1ff << width) << first % 8;
    for (int k = 0; 9 * k < width; k++) begin
      if (width < 18 || address[k]) begin
        bytes[first/8+k] = bytes[first/8+k] & ~mask | data[9*k +: 9] << first % 8 & mask;
      end
    end
  endtask

  // Both ports have one clock here. A read of what the other port is writing gives garbage.
  logic a_writes, b_writes, meet;

  assign a_writes = CEA && WEA && (DATA_WIDTH_A < 18 || address_a % (1 << DATA_WIDTH_A / 9) != 0);
  assign b_writes = CEB && WEB && (DATA_WIDTH_B < 18 || address_b % (1 << DATA_WIDTH_B / 9) != 0);
  assign meet     = first_bit(address_a, DATA_WIDTH_A) == first_bit(address_b, DATA_WIDTH_B);

  always @(posedge CLKA or posedge CLKB) begin
    if (CEA && (!WEA || WRITEMODE_A == "READBEFOREWRITE")) begin
      read_a <= fetch(address_a, DATA_WIDTH_A) ^ {36{meet && b_writes}};
    end
    if (CEB && (!WEB || WRITEMODE_B == "READBEFOREWRITE")) begin
      read_b <= fetch(address_b, DATA_WIDTH_B) ^ {36{meet && a_writes}};
    end
    if (a_writes) store(address_a, DATA_WIDTH_A, {in_b, in_a});
    if (b_writes) store(address_b, DATA_WIDTH_B, 36'(in_b));
  end
endmodule
