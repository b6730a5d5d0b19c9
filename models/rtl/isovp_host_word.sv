// The host's 32-bit view of a wide memory word: Fields fields, each padded to FieldBeats beats.
// A host write reads the word and puts it back with one beat replaced, so the memories need no
// write masks.
module isovp_host_word #(
  parameter int Fields     = 12,
  parameter int FieldBits  = 63,
  parameter int FieldBeats = 2
) (
  input  logic                                 enable_i,  // Both outputs are zero without it.
  input  logic [Fields*FieldBits-1:0]          word_i,
  input  logic [$clog2(Fields*FieldBeats)-1:0] beat_i,
  input  logic [31:0]                          data_i,
  output logic [31:0]                          data_o,    // That beat of word_i.
  output logic [Fields*FieldBits-1:0]          word_o     // word_i with data_i in its place.
);

  localparam int Beats    = Fields * FieldBeats;
  localparam int BeatBits = $clog2(Beats);
  localparam int SlotBits = 32 * FieldBeats;

  function automatic logic [32*Beats-1:0] padded(input logic [Fields*FieldBits-1:0] word);
    padded = '0;
    for (int k = 0; k < Fields; k = k + 1) begin
      padded[k*SlotBits +: FieldBits] = word[k*FieldBits +: FieldBits];
    end
  endfunction

  function automatic logic [Fields*FieldBits-1:0] replaced(
    input logic [32*Beats-1:0] old_beats, input logic [BeatBits-1:0] beat, input logic [31:0] data
  );
    logic [32*Beats-1:0] new_beats;
    for (int b = 0; b < Beats; b = b + 1) begin
      new_beats[32*b +: 32] = beat == BeatBits'(b) ? data : old_beats[32*b +: 32];
    end
    for (int k = 0; k < Fields; k = k + 1) begin
      replaced[k*FieldBits +: FieldBits] = new_beats[k*SlotBits +: FieldBits];
    end
  endfunction

  logic [32*Beats-1:0] beats;

  always_comb begin
    beats  = '0;
    data_o = '0;
    word_o = '0;
    if (enable_i) begin
      beats  = padded(word_i);
      data_o = beats[32*beat_i +: 32];
      word_o = replaced(beats, beat_i, data_i);
    end
  end

endmodule
