// Fibrosis
// column: Fibrosis
// definition: The report names fibrosis of the lung, or honeycombing; a mere scar does not count.
// denied_by: interstitial_disease
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'pulmonary_fibrosis'})
RETURN f.id AS finding
