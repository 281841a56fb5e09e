unit RiskApi;

interface

function RiskScore(Cents: Int64; Declines: Integer): Integer; cdecl;
  external 'risk.dll' name 'risk_score';

implementation

end.
